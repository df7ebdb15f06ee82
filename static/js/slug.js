// A set's slug follows its name, for as long as it is the one that the name gives.
const name = document.getElementById("id_name");
const slug = document.getElementById("id_set");

function slugOf(text) {
  const plain = text.normalize("NFKD").toLowerCase();
  const words = plain.replace(/[^\w\s-]/g, "").match(/[a-z0-9]+/g) ?? [];
  return words.join("-").slice(0, slug.maxLength);
}

// A file that could not be read has neither field.
if (slug) {
  // A name with no Latin letter or digit gives no slug, and leaves the first one.
  const suggest = (text) => slugOf(text) || slug.defaultValue;
  let suggested = suggest(name.defaultValue);
  const follow = () => {
    const follows = slug.value === suggested || !slug.value;
    suggested = suggest(name.value);
    if (follows) slug.value = suggested;
  };
  name.addEventListener("input", follow);
  if (name.value !== name.defaultValue) follow(); // It was typed before this script came.
}
