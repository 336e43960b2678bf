import { embed, type Embedding } from "./tsne";

addEventListener("message", (event: MessageEvent<Embedding>) => postMessage(embed(event.data)));
