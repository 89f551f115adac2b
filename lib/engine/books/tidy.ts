import { pace, type Steps } from "@/lib/model/steps";
import { newNodeAccount, newRoleAccount, newRoomAccount, type Draft } from "../state";

const BLANK = { node: newNodeAccount(), role: newRoleAccount(), room: newRoomAccount() };

function dropBlank<Account extends object>(accounts: Map<string, Account>, blank: Account): void {
  accounts.forEach((account, resource) => {
    for (const field in blank) if (account[field] !== blank[field]) return;
    accounts.delete(resource);
  });
}

/**
 * Drops the roles that nothing names and the accounts that say nothing, so that the books depend on
 * the records alone and never on their history. It is left to the end of an edit, so that a role's
 * book survives being unnamed for a moment.
 */
export function* tidyBooks(draft: Draft): Steps<void> {
  yield* pace(draft.nodes.touched(), ({ accounts }) => dropBlank(accounts, BLANK.node));
  yield* pace(draft.roles.touched(), ({ path, references, accounts }) => {
    if (references === 0) draft.roles.delete(path);
    else dropBlank(accounts, BLANK.role);
  });
  dropBlank(draft.room, BLANK.room);
  draft.lineages.clear();
  draft.workloadNames.clear();
}
