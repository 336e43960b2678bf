import { useMutation } from "@tanstack/react-query";
import { Pause, Play, RotateCw } from "lucide-react";
import { http, unwrap } from "@/api/client";
import { announce } from "@/ui";
import { named, type Status } from "./queries";

/** The one way to stop or start a flow that fits its state. */
export function usePause({ name, state }: Status) {
  const stopped = state === "paused" || state === "failed";
  const { mutate, isPending } = useMutation({
    mutationFn: () => unwrap(http.POST(`/api/flows/{name}/${stopped ? "resume" : "pause"}`, named(name))),
    onSuccess: announce,
  });
  const look =
    state === "failed"
      ? { label: "Try again", icon: RotateCw }
      : stopped
        ? { label: "Resume", icon: Play }
        : { label: "Pause", icon: Pause };
  return { ...look, toggle: () => mutate(), busy: isPending };
}
