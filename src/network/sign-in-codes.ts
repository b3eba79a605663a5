// The codes in the addresses that `web` prints. Each signs one browser in, once.
import { minuteMs } from "../shared/durations.js";
import { browsersMax, codeMinutesMax } from "../shared/limits.js";
import { hashOf, newSecret } from "../shared/secrets.js";

export class SignInCodes {
  private codes: { hash: string; member: number; endsAt: number }[] = [];

  constructor(private readonly now: () => number = () => Date.now()) {}

  issue(member: number): string {
    const code = newSecret();
    const own = this.codes.filter((each) => each.member === member).slice(1 - browsersMax);
    const others = this.codes.filter((each) => each.member !== member && each.endsAt > this.now());
    this.codes = [...others, ...own, { hash: hashOf(code), member, endsAt: this.now() + codeMinutesMax * minuteMs }];
    return code;
  }

  /** Returns the member that it was for. */
  useUp(hash: string): number | undefined {
    const found = this.codes.find((each) => each.hash === hash && each.endsAt > this.now());
    this.codes = this.codes.filter((each) => each !== found);
    return found?.member;
  }

  withdraw(member: number): void {
    this.codes = this.codes.filter((each) => each.member !== member);
  }
}
