import { api, http } from "@/api/client";

/** Who is signed in. It is asked again whenever the server turns a request away as unknown. */
export const useSession = () => api.useQuery("get", "/api/session");

/** Loads the page anew, so that nothing of this person's data stays in it. */
export async function signOut() {
  await http.DELETE("/api/session");
  location.assign("/");
}
