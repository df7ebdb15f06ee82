// Numbers, flags and moves in words.

export const number = new Intl.NumberFormat("en-GB").format;

export const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

export const percent = (share) => (share === null ? "" : `${Math.round(share * 100)}%`);

export const spaced = (name) => String(name).replaceAll("_", " ");

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function flagsInWords({ flags }) {
  if (!flags.length) return "no flags";
  if (flags.length > 6) return `flagged ${count(flags.length, "account")}`;
  return `flagged ${flags.map((flag) => `account ${flag.account_id}`).join(", ")}`;
}

export function moveInWords({ action, params, unparsed, tactic, is_change }) {
  if (tactic) return `${is_change ? "switched" : "kept"} the campaign to ${action}: ${tactic}`;
  if (unparsed) return `got no answer from its model, which counts as a wait: ${unparsed}`;
  if (action === "MIMIC") return `changed its voice to “${spaced(params.persona)}”`;
  if (action === "PIVOT") return `changed its topic to “${spaced(params.topic)}”`;
  return action === "BURN" ? "burned its account" : "noticed the flag and carried on";
}
