import { answerReplay } from "@/lib/server/http/replays";
import { clusterRoute, methods } from "@/lib/server/http/route";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  POST: clusterRoute(answerReplay),
});
