import { useMutation } from "@tanstack/react-query";
import { Pause, Play, RotateCw } from "lucide-react";
import { http, unwrap } from "@/api/client";
import { announce, toast, toastError } from "@/ui";
import { named, type Status } from "./queries";

const LOOKS = 20;
const BETWEEN_LOOKS = 500;

/** The server agrees to try at once, but only the flow's status tells whether that helped. */
async function reportRetry({ name, counts }: Status) {
  let now: Status | undefined;
  let hasStarted = false;
  for (let look = 0; look < LOOKS; look++) {
    await new Promise((resolve) => setTimeout(resolve, BETWEEN_LOOKS));
    now = await unwrap(http.GET("/api/flows/{name}/status", named(name)));
    if (now.state === "running" && (now.lag === 0 || now.counts.in > counts.in) && hasStarted) {
      return toast.success(`${name} runs again`);
    }
    if (now.state === "failed" && hasStarted) break;
    hasStarted = now.state !== "failed";
  }
  return now?.state === "failed"
    ? toastError(`${name} is still stopped. Its page says why.`)
    : toast.info(`${name} is being tried again, and has not got past the fault yet.`);
}

/** The one way to stop or start a flow that fits its state. */
export function usePause(flow: Status) {
  const { name, state } = flow;
  const stopped = state === "paused" || state === "failed";
  const { mutate, isPending } = useMutation({
    mutationFn: async () => {
      const action = stopped ? "resume" : "pause";
      const verdict = await unwrap(http.POST(`/api/flows/{name}/${action}`, named(name)));
      if (state === "failed") await reportRetry(flow);
      else announce(verdict);
    },
  });
  const look =
    state === "failed"
      ? { label: "Try again", icon: RotateCw }
      : stopped
        ? { label: "Resume", icon: Play }
        : { label: "Pause", icon: Pause };
  return { ...look, toggle: () => mutate(), busy: isPending };
}
