// Reads and fills a form's fields. A field's value is a list of strings, as it would be submitted.

const NOT_TYPED = "[type=hidden], [type=file], [type=submit], [type=button], [type=reset]";
const isTick = (control) => control.type === "radio" || control.type === "checkbox";

export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** The controls that a person can change, by name. */
export function fieldsOf(form) {
  const fields = new Map();
  for (const control of form.querySelectorAll("input[name], select[name], textarea[name]")) {
    if (control.matches(NOT_TYPED) || control.closest("[data-no-draft]")) continue;
    fields.set(control.name, [...(fields.get(control.name) ?? []), control]);
  }
  return fields;
}

export function currentValue(controls) {
  return controls.flatMap((control) => {
    if (control.options) return [...control.selectedOptions].map((option) => option.value);
    return isTick(control) && !control.checked ? [] : [control.value];
  });
}

/** The value that the server rendered. */
export function defaultValue(controls) {
  return controls.flatMap((control) => {
    if (isTick(control)) return control.defaultChecked ? [control.value] : [];
    if (!control.options) return [control.defaultValue];
    const options = [...control.options];
    const chosen = options.filter((option) => option.defaultSelected);
    return (chosen.length || control.multiple ? chosen : options.slice(0, 1)).map((o) => o.value);
  });
}

/** The admin's autocomplete has only the options that were chosen, so a draft must name them. */
export function optionLabels([control]) {
  if (!control.matches(".admin-autocomplete")) return undefined;
  return [...control.selectedOptions].map((option) => option.text);
}

export function fill(controls, values, labels) {
  controls.forEach((control, index) => {
    const before = currentValue([control]);
    if (control.options) choose(control, values, labels);
    else if (isTick(control)) control.checked = values.includes(control.value);
    else control.value = values[index] ?? "";
    if (!same(before, currentValue([control]))) announceChange(control);
  });
}

function choose(select, values, labels = []) {
  const offers = (value) => [...select.options].some((option) => option.value === value);
  labels.forEach((label, index) => {
    if (!offers(values[index])) select.add(new Option(label, values[index]));
  });
  if (select.multiple)
    for (const each of select.options) each.selected = values.includes(each.value);
  else if (!values.length || offers(values[0])) select.value = values[0] ?? "";
}

function announceChange(control) {
  for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
}

/** Adds the rows of an admin's inline that these names need, as their writer had. */
export function addRowsFor(form, names) {
  for (const name of names) {
    const [, prefix, row] = /^(.+)-(\d+)-/.exec(name) ?? [];
    const count = form.elements[`${prefix}-TOTAL_FORMS`];
    const add = document.getElementById(`${prefix}-group`)?.querySelector(".add-row a");
    for (let next = Number(count?.value); add && next <= Number(row); next++) add.click();
  }
}

/** The hidden fields say which record, and which version of it, the form was rendered for. */
export function versionOf(form) {
  return [...form.querySelectorAll("input[type=hidden][name]")]
    .filter(({ name }) => !/^csrfmiddlewaretoken$|-TOTAL_FORMS$|-(\d+|__prefix__)-/.test(name))
    .map(({ name, value }) => [name, value]);
}

// Other files are left out: an import can be 500 MB.
const imageInputs = (form) => [
  ...form.querySelectorAll(
    "input[type=file][accept*='image/']:not([data-no-draft] *, [data-no-draft])",
  ),
];

export function chosenImages(form) {
  const chosen = imageInputs(form).filter((input) => input.files.length);
  return Object.fromEntries(chosen.map((input) => [input.name, input.files[0]]));
}

export function fillImages(form, images) {
  for (const input of imageInputs(form)) {
    if (!images[input.name] || input.files.length || input.ariaInvalid === "true") continue;
    const transfer = new DataTransfer();
    transfer.items.add(images[input.name]);
    input.files = transfer.files;
  }
}
