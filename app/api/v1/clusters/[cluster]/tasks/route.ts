import { listRoute } from "@/lib/server/http/lists";
import { listTasks } from "@/lib/views/api/tasks";

export const GET = listRoute("tasks", listTasks);
