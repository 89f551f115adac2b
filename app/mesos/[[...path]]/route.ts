export {
  master as GET,
  master as POST,
  master as PUT,
  master as PATCH,
  master as DELETE,
  master as OPTIONS,
} from "@/lib/server/mesos/master";
