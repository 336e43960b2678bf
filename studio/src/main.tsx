import "@fontsource-variable/inter";
import "./ui/tokens.css";
import "./ui/base.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { Tooltip } from "radix-ui";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { RouterProvider } from "react-router/dom";
import { queryClient } from "./api/queryClient";
import { router } from "./shell/router";
import { SignedIn } from "./shell/SignIn";

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <Tooltip.Provider delayDuration={400}>
        <SignedIn>
          <RouterProvider router={router} />
        </SignedIn>
      </Tooltip.Provider>
    </QueryClientProvider>
  </StrictMode>,
);
