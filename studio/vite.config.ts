import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  resolve: { tsconfigPaths: true },
  cacheDir: "target/vite",
  build: {
    outDir: "target/site",
    // The Content-Security-Policy lets fonts come from files only.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1500,
  },
  server: { proxy: { "/api": { target: process.env.REFINERY_SERVER ?? "http://127.0.0.1:8080" } } },
});
