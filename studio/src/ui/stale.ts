import { createContext, useContext } from "react";

export const StaleContext = createContext(false);

/** Whether what is shown here could not be refreshed, and so may no longer be true. */
export const useIsStale = () => useContext(StaleContext);
