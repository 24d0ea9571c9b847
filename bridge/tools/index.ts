import { planReviewTool } from "./plan-review.ts";
import { reviewTool } from "./review.ts";
import type { Tool } from "./tool.ts";

export const TOOLS: Tool[] = [reviewTool, planReviewTool];
