import { Refusal } from "@/lib/model/refusal";
import { ANY_QUERY } from "@/lib/server/http/query";
import { route } from "@/lib/server/http/route";

const unknown = route(
  () => {
    throw new Refusal("not-found", "There is no such route. /api/v1/openapi.json lists them all.");
  },
  { query: ANY_QUERY },
);

export {
  unknown as DELETE,
  unknown as GET,
  unknown as OPTIONS,
  unknown as PATCH,
  unknown as POST,
  unknown as PUT,
};
