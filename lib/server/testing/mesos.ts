import { listReservations } from "@/lib/views/api/reservations";
import { listRoles } from "@/lib/views/api/roles";
import { listTasks } from "@/lib/views/api/tasks";
import { fabricService, itemsOf } from "./fabric";

/** As `fabricService`, for files that may be given as values, and with more of the API's lists. */
export async function mesosService() {
  const server = await fabricService();
  const load = async (files: Record<string, unknown>, options: Record<string, string> = {}) => {
    const texts = Object.entries(files).map(([name, content]) => [
      name,
      typeof content === "string" || content instanceof Buffer ? content : JSON.stringify(content),
    ]);
    const outcome = await server.load(Object.fromEntries(texts), options);
    const state = await server.state();
    return {
      ...outcome,
      roles: Object.fromEntries(itemsOf(listRoles(state, {})).map((role) => [role.path, role])),
      reservations: itemsOf(listReservations(state, {}, server.clock.now)),
      tasks: itemsOf(listTasks(state, {})),
    };
  };
  return { ...server, load };
}

export const loadInto = async (files: Record<string, unknown>, options = {}) =>
  (await mesosService()).load(files, options);

/** The message with which the files are refused. */
export const refusalOf = (files: Record<string, unknown>, options = {}) =>
  loadInto(files, options).then(
    () => "accepted",
    (error: Error) => error.message,
  );
