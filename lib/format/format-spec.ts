/** Python's format specification: `[[fill]align][sign][0][width][grouping][.precision][type]`. */
const SPEC =
  /^(?:(?<fill>.)?(?<align>[<>^=]))?(?<sign>[-+ ])?(?<zero>0)?(?<width>\d{1,4})?(?<grouping>[,_])?(?:\.(?<precision>\d{1,2}))?(?<type>[sdfFeEgG%xXob])?$/u;

const RADIXES: Record<string, number> = { d: 10, x: 16, o: 8, b: 2 };
const MOST_DECIMALS = 20;

/** The value as `{value:spec}` shows it, or undefined where the two do not go together. */
export function applySpec(value: string | number, spec: string): string | undefined {
  const groups = SPEC.exec(spec)?.groups;
  if (!groups) return undefined;
  const { zero, sign, grouping, type = '', fill = zero ?? ' ' } = groups;
  const width = Number(groups.width ?? 0);
  const precision = groups.precision === undefined ? undefined : Number(groups.precision);

  if (typeof value === 'string') {
    if (sign || grouping || (type && type !== 's')) return undefined;
    return pad('', [...value].slice(0, precision).join(''), width, fill, groups.align ?? '<');
  }
  const plain = digits(Math.abs(value), type.toLowerCase(), precision);
  if (plain === undefined) return undefined;
  const grouped = grouping ? plain.replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, grouping)) : plain;
  const prefix = value < 0 ? '-' : sign === '-' ? '' : (sign ?? '');
  const cased = /[A-Z]/.test(type) ? grouped.toUpperCase() : grouped;
  return pad(prefix, cased, width, fill, groups.align ?? (zero ? '=' : '>'));
}

function digits(value: number, type: string, precision: number | undefined): string | undefined {
  const radix = RADIXES[type];
  if (radix) return Number.isInteger(value) && precision === undefined ? value.toString(radix) : undefined;
  if (type === 's' || (precision ?? 0) > MOST_DECIMALS) return undefined;
  if (type === 'f') return fixed(value, precision ?? 6);
  if (type === '%') return `${fixed(value * 100, precision ?? 6)}%`;
  if (type === 'e') return scientific(value, precision ?? 6);
  if (type === '' && precision === undefined) return String(value);

  const significant = Math.max(precision ?? 6, 1);
  const exponent = Number(value.toExponential(significant - 1).split('e')[1]);
  const text =
    exponent >= -4 && exponent < significant
      ? fixed(value, significant - 1 - exponent)
      : scientific(value, significant - 1);
  return text.includes('.') ? text.replace(/\.?0*(?=e|$)/, '') : text;
}

/** `toFixed` rounds an exact tie up, and Python to the even digit: 0.125 is 0.12. */
function fixed(value: number, decimals: number): string {
  if (value >= 1e21) return `${BigInt(value)}${(0).toFixed(decimals).slice(1)}`;
  const exact = value.toFixed(100);
  const cut = exact.indexOf('.') + 1 + decimals;
  const truncated = exact.slice(0, cut).replace(/\.$/, '');
  return /^50*$/.test(exact.slice(cut)) && /[02468]$/.test(truncated) ? truncated : value.toFixed(decimals);
}

const scientific = (value: number, decimals: number): string =>
  value.toExponential(decimals).replace(/(?<=e[-+])\d$/, '0$&');

function pad(sign: string, text: string, width: number, fill: string, align: string): string {
  const room = Math.max(0, width - sign.length - [...text].length);
  if (align === '=') return sign + fill.repeat(room) + text;
  const before = align === '>' ? room : align === '^' ? room >> 1 : 0;
  return fill.repeat(before) + sign + text + fill.repeat(room - before);
}
