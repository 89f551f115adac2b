/** Names for records, from text that a platform allows and we may not. */
import { LIMITS } from "@/lib/model/limits";
import { shortened } from "./report";

const ROOM_FOR_SUFFIX = 12;

export function asName(text: string): string {
  const name = text.replace(/[\p{Cc}\p{Cs}]/gu, " ").trim();
  if (/^\.{0,2}$/.test(name)) return "unnamed";
  return name.length > LIMITS.nameLength
    ? shortened(name, LIMITS.nameLength - ROOM_FOR_SUFFIX)
    : name;
}

/** Gives a name that is taken a number: "web (2)". */
export class UniqueNames {
  private readonly uses = new Map<string, number>();

  take(text: string): string {
    const wanted = asName(text);
    const stem = shortened(wanted, LIMITS.nameLength - ROOM_FOR_SUFFIX);
    let name = wanted;
    while (this.uses.has(name)) {
      const count = (this.uses.get(wanted) ?? 0) + 1;
      this.uses.set(wanted, count);
      name = `${stem} (${count})`;
    }
    this.uses.set(name, 1);
    return name;
  }
}
