import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { manual } from "./manual/plugin";

export default defineConfig({
  plugins: [react(), manual()],
  resolve: { tsconfigPaths: true },
  cacheDir: "target/vite",
  build: {
    outDir: "target/site",
    // The Content-Security-Policy lets fonts come from files only.
    assetsInlineLimit: 0,
    license: { fileName: "third-party.md" },
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1500,
    rolldownOptions: {
      // A library's directives are for React's compiler, which has run before it was published.
      onLog: (level, log, report) => void (log.code === "MODULE_LEVEL_DIRECTIVE" || report(level, log)),
    },
  },
  server: {
    proxy: { "^/(api|manual)/": { target: process.env.REFINERY_SERVER ?? "http://127.0.0.1:8080" } },
  },
});
