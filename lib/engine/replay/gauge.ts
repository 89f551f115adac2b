/** A quantity that starts at 0, and holds each value until it is given the next. */
export class Gauge {
  private readonly times: number[] = [0];
  private readonly values: number[] = [0];

  /** Times never go back. Of several values at one time, the last counts. */
  set(time: number, value: number): void {
    const last = this.values.length - 1;
    if (value === this.values[last]) return;
    const at = this.times[last] === time ? last : last + 1;
    this.times[at] = time;
    this.values[at] = value;
  }

  get peak(): number {
    return this.values.reduce((most, value) => Math.max(most, value));
  }

  /** Its mean over each of `count` equal parts of the time up to `end`, which is above 0. */
  means(end: number, count: number): number[] {
    const { times, values } = this;
    let at = 0;
    return Array.from({ length: count }, (_, part) => {
      const [from, to] = [(end * part) / count, (end * (part + 1)) / count];
      let sum = 0;
      for (; ; at++) {
        const until = times[at + 1] ?? Infinity;
        const length = Math.min(until, to) - Math.max(times[at] as number, from);
        if (length > 0) sum += (values[at] as number) * length;
        if (until > to) return sum / (to - from);
      }
    });
  }

  mean(end: number): number {
    return this.means(end, 1)[0] as number;
  }
}
