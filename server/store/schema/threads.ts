export const THREAD_TABLES = "";
