import { counted } from "@/lib/model/format";
import { type FileReport, someOf } from "./report";

/** Gathers what an import leaves out, so that each kind is said once, with whom it concerns. */
export class Omissions {
  private readonly names = new Map<string, Set<string>>();

  /** `what` is a sentence without its full stop. */
  add(what: string, name: string): void {
    const names = this.names.get(what) ?? new Set<string>();
    this.names.set(what, names.add(name));
  }

  tell(say: FileReport["info"], noun: string): void {
    for (const [what, names] of this.names) {
      say(`${what} (${counted(names.size, noun)}: ${someOf([...names])})`);
    }
  }
}
