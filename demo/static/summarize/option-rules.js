// What is wrong with the options, so that it can be said beside the control. Python checks again.

/**
 * @param {Record<string, any>} options
 * @param {Record<string, any>[]} schemas
 * @returns {Record<string, string>} A sentence for each option at fault.
 */
export function problemsWith(options, schemas) {
  /** @type {Record<string, string>} */
  const problems = {};
  if (options.min_length > options.max_length) {
    problems.min_length = `This is above the max length, ${options.max_length}.`;
  }
  for (const { name, type, minimum, maximum } of schemas) {
    const value = options[name];
    if (typeof value !== "number") continue;
    if (type === "integer" && !Number.isInteger(value)) problems[name] = "Give a whole number.";
    if (value < minimum) problems[name] = `The least is ${minimum}.`;
    if (value > maximum) problems[name] = `The most is ${maximum}.`;
  }
  return problems;
}
