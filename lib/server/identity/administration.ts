/** An administrator's work on people, groups and tokens. */
import { randomUUID } from "node:crypto";
import { actorOf, requireAdmin } from "@/lib/access/access";
import { requireFuture } from "@/lib/engine/commands/edit";
import { nameField } from "@/lib/model/fields";
import type { Holder, HolderKind } from "@/lib/model/grants";
import { parseOrRefuse } from "@/lib/model/parse";
import { Refusal } from "@/lib/model/refusal";
import type { Directory } from "@/lib/store/directory";
import {
  type GroupItem,
  groupItem,
  type PersonItem,
  type TokenItem,
  tokenItem,
} from "@/lib/views/api/holders";
import { log } from "../log";
import type { Service } from "../service";
import { groupsIn } from "./groups";
import { personBodySchema, powersSchema, tokenBodySchema } from "./schemas";
import { newToken } from "./tokens";

export class Administration {
  private readonly directory: Directory;

  constructor(private readonly service: Service) {
    requireAdmin(service.caller);
    service.identity.requireOn();
    this.directory = service.store.directory;
  }

  async people(id?: string): Promise<PersonItem[]> {
    const holders = await this.holders("person", id);
    const byId = new Map(holders.map((holder) => [holder.id, holder]));
    return (await this.directory.people(id)).map((person) => {
      const { admin = false, grants = [] } = byId.get(person.id) ?? {};
      return { ...person, groups: groupsIn(person.groups, this.service.now()), admin, grants };
    });
  }

  async groups(id?: string): Promise<GroupItem[]> {
    return (await this.holders("group", id)).map(groupItem);
  }

  async tokens(id?: string): Promise<TokenItem[]> {
    return (await this.holders("token", id)).map(tokenItem);
  }

  /** With no `given` id, someone new. */
  async putPerson(body: unknown, given?: string): Promise<PersonItem> {
    const { name, email, password, ...powers } = parseOrRefuse(personBodySchema, body);
    const id = given === undefined ? randomUUID() : (await this.one("person", given)).id;
    const passwordHash =
      password && (await (await import("better-auth/crypto")).hashPassword(password));
    const holder: Holder = { kind: "person", id, ...powers };
    await this.directory.putPerson({ holder, name, email, passwordHash }, this.service.now());
    this.record(holder, email);
    return (await this.one("person", id)) as PersonItem;
  }

  async putGroup(name: string, body: unknown): Promise<GroupItem> {
    const holder: Holder = {
      kind: "group",
      id: parseOrRefuse(nameField, name),
      ...parseOrRefuse(powersSchema, body),
    };
    await this.directory.putHolder(holder);
    this.record(holder, holder.id);
    return groupItem(holder);
  }

  /** The only time that its secret is given. */
  async createToken(body: unknown): Promise<TokenItem & { token: string }> {
    const { name, expiresAt, ...powers } = parseOrRefuse(tokenBodySchema, body);
    const [{ id, token, hash }, createdAt] = [newToken(), this.service.now()];
    requireFuture(expiresAt, createdAt);
    const holder: Holder = {
      kind: "token",
      id,
      ...powers,
      token: { name, hash, createdAt, expiresAt },
    };
    await this.directory.putHolder(holder);
    this.record(holder, name);
    return { ...tokenItem(holder), token };
  }

  /** Resolves to it as it was. */
  async remove(kind: HolderKind, id: string): Promise<GroupItem> {
    const old = await this.one(kind, id);
    await this.directory.removeHolder(kind, id);
    log.info({ actor: actorOf(this.service.caller), kind, id }, "access removed");
    return old;
  }

  private holders(kind: HolderKind, id: string | undefined): Promise<Holder[]> {
    return this.directory.holders(kind, id === undefined ? undefined : [id]);
  }

  private async one(kind: HolderKind, id: string): Promise<GroupItem> {
    const list = ({ person: "people", group: "groups", token: "tokens" } as const)[kind];
    const [item] = nameField.safeParse(id).success ? await this[list](id) : [];
    if (!item) throw new Refusal("not-found", `There is no such ${kind}.`);
    return item;
  }

  private record({ kind, id, admin, grants }: Holder, name: string): void {
    log.info(
      { actor: actorOf(this.service.caller), kind, id, holder: name, admin, grants },
      "access set",
    );
  }
}
