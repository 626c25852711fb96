/** An exact number that keeps the decimals it was written with. Control sums add across currencies, so it has none. */
export class Decimal {
  static readonly ZERO = new Decimal(0n, 0);

  private constructor(
    private readonly units: bigint,
    private readonly scale: number,
  ) {}

  /** Reads XML Schema's `decimal`, in which "+1", ".5" and "1." are numbers. */
  static parse(text: string): Decimal | undefined {
    const [, sign = '', whole = '', fraction = ''] = /^([+-]?)(\d{0,40})(?:\.(\d{0,40}))?$/.exec(text) ?? [];
    return whole || fraction ? new Decimal(BigInt(sign + whole + fraction), fraction.length) : undefined;
  }

  plus(other: Decimal): Decimal {
    const scale = Math.max(this.scale, other.scale);
    return new Decimal(this.unitsAt(scale) + other.unitsAt(scale), scale);
  }

  equals(other: Decimal): boolean {
    const scale = Math.max(this.scale, other.scale);
    return this.unitsAt(scale) === other.unitsAt(scale);
  }

  /** The same number with that many decimals, or as it is where that would lose a digit. */
  withDecimals(scale: number): Decimal {
    if (scale >= this.scale) return new Decimal(this.unitsAt(scale), scale);
    const divisor = 10n ** BigInt(this.scale - scale);
    return this.units % divisor === 0n ? new Decimal(this.units / divisor, scale) : this;
  }

  toString(): string {
    const digits = String(this.units < 0n ? -this.units : this.units).padStart(this.scale + 1, '0');
    const point = digits.length - this.scale;
    return `${this.units < 0n ? '-' : ''}${digits.slice(0, point)}${this.scale ? '.' : ''}${digits.slice(point)}`;
  }

  private unitsAt(scale: number): bigint {
    return scale === this.scale ? this.units : this.units * 10n ** BigInt(scale - this.scale);
  }
}
