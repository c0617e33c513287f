import { InputError } from "../../core/errors.ts";
import { checkChoice } from "../../core/checks.ts";
import type { TableOptions } from "../options.ts";
import { quote } from "./bytes.ts";

const NUMBER = /^[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/i;
/** A number whose mark may be a decimal mark or a thousands separator. */
const AMBIGUOUS_NUMBER = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;

/** A number with unambiguous thousands separators, as in `1,234.5` and `1 234,5`. */
const GROUPED_NUMBER =
  /^[+-]?[1-9]\d{0,2}(?:([.,])\d{3}(?:\1\d{3})*(?!\1)[.,]\d+|([ '\u00a0\u202f])\d{3}(?:\2\d{3})*(?:[.,]\d+)?)$/;

const removeGrouping = (text: string): string =>
  NUMBER.test(text)
    ? text
    : text
        .replace("\u2212", "-")
        .replace(GROUPED_NUMBER, (all, mark?: string, space?: string) => all.replaceAll(mark ?? space!, ""));

export const isNumber = (text: string): boolean => NUMBER.test(removeGrouping(text));

export const toNumber = (text: string): number =>
  isNumber(text) ? Number(removeGrouping(text).replace(",", ".")) : NaN;

/** Reads the numbers of one file, whose decimal mark may be a point or a comma. */
export class DecimalParser {
  /** For each mark: whether a number confirms it as the decimal mark, and the first ambiguous number. */
  private readonly isConfirmed = { point: false, comma: false };
  private readonly firstAmbiguous: { point?: string; comma?: string } = {};

  constructor(private readonly mark: TableOptions["decimal"]) {
    if (mark !== undefined) checkChoice("decimal", mark, ["point", "comma"]);
  }

  read(text: string, getLocation: () => string): number {
    if (!isNumber(text)) throw new InputError(`${getLocation()}: ${quote(text)} is not a number`);
    text = removeGrouping(text);
    const mark = text.includes(",") ? "comma" : text.includes(".") ? "point" : undefined;
    if (!mark) return Number(text);
    if (!AMBIGUOUS_NUMBER.test(text)) this.isConfirmed[mark] = true;
    else if (!this.mark) this.firstAmbiguous[mark] ??= `${getLocation()}: ${quote(text)}`;
    else if (this.mark !== mark) return Number(text.replace(/[.,]/, ""));
    return Number(text.replace(",", "."));
  }

  /** Throws if the numbers read so far are ambiguous. Semicolon separators imply decimal commas. */
  check(hasSemicolons = false): void {
    const { isConfirmed, firstAmbiguous } = this;
    const usesCommas = isConfirmed.comma || (hasSemicolons && !isConfirmed.point);
    const ambiguous = usesCommas ? isConfirmed.comma && firstAmbiguous.point : firstAmbiguous.comma;
    if (ambiguous || (firstAmbiguous.point && firstAmbiguous.comma)) {
      throw new InputError(
        `${ambiguous || firstAmbiguous.comma} may have a decimal mark or a thousands separator: ` +
          "pass --decimal point or --decimal comma",
      );
    }
  }
}
