export const DIFF_TABLES = "";
