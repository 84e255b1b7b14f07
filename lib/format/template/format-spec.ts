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
    const kept = precision === undefined ? value : [...value.slice(0, precision * 2)].slice(0, precision).join('');
    return pad('', kept, width, fill, groups.align ?? '<');
  }
  const plain = digits(Math.abs(value), type.toLowerCase(), precision);
  if (plain === undefined) return undefined;
  const prefix = value < 0 ? '-' : sign === '-' ? '' : (sign ?? '');
  const align = groups.align ?? (zero ? '=' : '>');
  const zeroFilled = fill === '0' && align === '=' ? width - prefix.length : 0;
  const grouped = grouping ? group(plain, grouping, /[xob]/i.test(type), zeroFilled) : plain;
  return pad(prefix, /[A-Z]/.test(type) ? grouped.toUpperCase() : grouped, width, fill, align);
}

/** Zeros that fill the text out to `width` are grouped as its digits are. */
function group(text: string, mark: string, inFours: boolean, width: number): string {
  const cut = inFours ? text.length : text.search(/\D|$/);
  const size = inFours ? 4 : 3;
  const room = width - (text.length - cut);
  const whole = text.slice(0, cut).padStart(room - Math.floor((room - 1) / (size + 1)), '0');
  return (
    [...whole].map((digit, at) => (at > 0 && (whole.length - at) % size === 0 ? mark + digit : digit)).join('') +
    text.slice(cut)
  );
}

function digits(value: number, type: string, precision: number | undefined): string | undefined {
  const radix = RADIXES[type];
  if (radix) return Number.isSafeInteger(value) && precision === undefined ? value.toString(radix) : undefined;
  if (type === 's' || (precision ?? 0) > MOST_DECIMALS) return undefined;
  if (type === 'f') return fixed(value, precision ?? 6);
  if (type === '%') return Number.isFinite(value * 100) ? `${fixed(value * 100, precision ?? 6)}%` : undefined;
  if (type === 'e') return scientific(value, precision ?? 6);
  if (type === '' && precision === undefined) return String(value);

  const significant = Math.max(precision ?? 6, 1);
  const short = scientific(value, significant - 1);
  const exponent = Number(short.split('e')[1]);
  // With no type, Python keeps room for a digit after the point.
  const isFixed = exponent >= -4 && exponent < significant - (type ? 0 : 1);
  const text = isFixed ? fixed(value, significant - 1 - exponent) : short;
  const trimmed = text.includes('.') ? text.replace(/\.?0*(?=e|$)/, '') : text;
  return type || /[.e]/.test(trimmed) ? trimmed : `${trimmed}.0`;
}

/** JavaScript rounds an exact tie up, and Python to the even digit: 0.125 is 0.12. */
function tieToEven(write: (decimals: number) => string, decimals: number): string {
  const [exact = '', exponent = ''] = write(100).split(/(?=e)/);
  const cut = exact.indexOf('.') + 1 + decimals;
  const truncated = exact.slice(0, cut).replace(/\.$/, '');
  return /^50*$/.test(exact.slice(cut)) && /[02468]$/.test(truncated) ? truncated + exponent : write(decimals);
}

const fixed = (value: number, decimals: number): string =>
  value >= 1e21
    ? `${BigInt(value)}${(0).toFixed(decimals).slice(1)}`
    : tieToEven((places) => value.toFixed(places), decimals);

const scientific = (value: number, decimals: number): string =>
  tieToEven((places) => value.toExponential(places), decimals).replace(/(?<=e[-+])\d$/, '0$&');

function pad(sign: string, text: string, width: number, fill: string, align: string): string {
  const room = Math.max(0, width - sign.length - [...text.slice(0, width * 2)].length);
  if (align === '=') return sign + fill.repeat(room) + text;
  const before = align === '>' ? room : align === '^' ? room >> 1 : 0;
  return fill.repeat(before) + sign + text + fill.repeat(room - before);
}
