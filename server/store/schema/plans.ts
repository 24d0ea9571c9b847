export const PLAN_TABLES = "";
