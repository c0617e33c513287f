// Errors in the page's terms: with the labels of its fields in place of flags, and with the settings that resolve them.
import { getLabel, getModelInfo, READING_LABELS, type Settings } from "./settings.ts";

export interface Choice {
  label: string;
  changes: Settings;
}

export interface Problem {
  message: string;
  /** The name of the setting at fault. */
  field?: string;
  choices: Choice[];
}

interface NumberRule {
  min: number;
  max: number;
  integer?: boolean;
  optional?: boolean;
  /** Whether `min` itself is excluded. */
  exclusive?: boolean;
}

const POSITIVE = { min: 0, max: Number.MAX_VALUE, optional: true, exclusive: true };
const NUMBER_RULES: Record<string, NumberRule> = {
  seed: { min: 0, max: Number.MAX_SAFE_INTEGER, integer: true },
  index: { min: 0, max: Number.MAX_SAFE_INTEGER, integer: true, optional: true },
  samples: { min: 1, max: 2 ** 31 - 1, integer: true, optional: true },
  error: POSITIVE,
  epsilon: POSITIVE,
  budget: POSITIVE,
};

const DECIMAL_NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

function describeViolation(text: string, rule: NumberRule): string | undefined {
  const { min, max, integer, optional, exclusive } = rule;
  const value = Number(text);
  if (!text) return optional ? undefined : "is empty: enter a number";
  if (text.includes(",")) return `must be a number without a comma, not “${text}”`;
  if (!DECIMAL_NUMBER.test(text)) return `must be a number, not “${text}”`;
  if (integer && !Number.isInteger(value)) return `must be an integer, not ${text}`;
  if (exclusive && value <= min) return `must be greater than ${min}, not ${text}`;
  if (value < min) return `must be at least ${min}, not ${text}`;
  return value > max ? `must be at most ${max}, not ${text}` : undefined;
}

/** The first of the named numeric settings that is invalid. */
export function findInvalidField(settings: Settings, names: string[]): Problem | undefined {
  for (const field of names) {
    const rule = getModelInfo(settings).parameters.find(({ name }) => name === field) ?? NUMBER_RULES[field];
    const text = settings[field].trim();
    const violation = rule && describeViolation(text, rule);
    if (!violation) continue;
    // A comma may be a decimal mark or a thousands separator, so the user chooses.
    const readings = [text.replace(",", "."), text.replace(/,(?=\d{3}(\D|$))/g, "")];
    const choices = readings
      .filter((reading) => !describeViolation(reading, rule))
      .map((reading) => String(Number(reading)))
      .map((value) => ({ label: `Use ${value}`, changes: { [field]: value } }));
    return { message: `${getLabel(field, settings)} ${violation}.`, field, choices };
  }
  return undefined;
}

/** The library's messages name each way to read an ambiguous file by the command's flags. */
const FLAG_WITH_VALUE = String.raw`--(?:no-)?(?:header|comments)|--(?:source-column|target-column) \d+|--names-from id|--(?:format|separator|decimal) (?!if\b)[a-z][a-z\d-]*`;
const QUOTED_TEXT_OR_FLAGS = new RegExp(
  String.raw`"(?:[^"\\]|\\.)*"|((?:${FLAG_WITH_VALUE})(?: (?:${FLAG_WITH_VALUE}))*)|(?<![\w-])--([a-z-]+)(?: FILE)?`,
  "g",
);

function parseFlags(flags: string): Choice {
  const entries = Array.from(flags.matchAll(/--(no-)?([a-z-]+)(?: (?!--)(\S+))?/g), ([, no, name, value]) => [
    name,
    value ?? (no ? "no" : "yes"),
  ]);
  return {
    label: entries.map(([name, value]) => `${READING_LABELS[name]}: ${value}`).join(", "),
    changes: Object.fromEntries(entries),
  };
}

/** Translates an error of the library. `defaultField` is marked unless the message starts with a setting's name. */
export function describeError(error: unknown, settings: Settings, defaultField?: string): Problem {
  const choices: Choice[] = [];
  let field = defaultField;
  const message = (error as Error).message
    .replace(/^--budget (\S+) should suffice\.$/m, (_, budget: string) => {
      choices.push({ label: `Raise the budget to ${budget} s`, changes: { budget } });
      return `A budget of ${budget} s should suffice.`;
    })
    .replace("No --budget", "No budget")
    .replace(/^(\w+)(?= must be )/, (name) => {
      const label = getLabel(name, settings);
      if (label) field = name;
      return label ?? name;
    })
    .replace(/\bpass (?=--)/g, "choose ")
    .replace("pass one of these flags", "choose one")
    .replace(QUOTED_TEXT_OR_FLAGS, (text, flags?: string, name?: string) => {
      if (flags) choices.push(parseFlags(flags));
      const label = flags ? choices.at(-1)!.label : name && getLabel(name, settings);
      return label ? `“${label}”` : text;
    });
  const example = / as in ([a-z]+:\S+)$/.exec(message)?.[1];
  if (example) choices.push({ label: `Use ${example}`, changes: { graph: example } });
  return { message, field, choices };
}
