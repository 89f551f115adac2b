import { listRoute } from "@/lib/server/http/lists";
import { listReservations } from "@/lib/views/api/reservations";

export const GET = listRoute("reservations", listReservations);
