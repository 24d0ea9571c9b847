export const EARLIER_PLANS = `
  -- As JSON: the plans of other sessions that were still in force at this one's approval.
  ALTER TABLE plans ADD COLUMN earlier TEXT NOT NULL DEFAULT '[]';
`;
