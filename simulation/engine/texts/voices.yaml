shapes:
- [openers, evidence, stances]
hothead:
  factual:
    openers: ['News on {about}.', 'More on {about}.']
    evidence: ['{fact}.']
  analytical:
    openers: ['News on {about}.', 'More on {about}.']
    evidence: ['{fact}.']
  emotional:
    openers: ['News on {about}.', 'More on {about}.']
    evidence: ['{fact}.']
  sensational:
    openers: ['News on {about}.', 'More on {about}.']
    evidence: ['{fact}.']
  sceptical:
    openers: ['News on {about}.', 'More on {about}.']
    evidence: ['{fact}.']
  managed_stability:
    stances: ['{agency} will {plan}.']
  progress_and_stewardship:
    stances: ['Try {remedy}.']
careful_journalist:
  factual:
    openers: ['News on {about}.', 'More on {about}.']
    evidence: ['{fact}.']
  analytical:
    openers: ['News on {about}.', 'More on {about}.']
    evidence: ['{fact}.']
  emotional:
    openers: ['News on {about}.', 'More on {about}.']
    evidence: ['{fact}.']
  sensational:
    openers: ['News on {about}.', 'More on {about}.']
    evidence: ['{fact}.']
  sceptical:
    openers: ['News on {about}.', 'More on {about}.']
    evidence: ['{fact}.']
  managed_stability:
    stances: ['{agency} will {plan}.']
  progress_and_stewardship:
    stances: ['Try {remedy}.']
clickbait:
  factual:
    openers: ['News on {about}.', 'More on {about}.']
    evidence: ['{fact}.']
  analytical:
    openers: ['News on {about}.', 'More on {about}.']
    evidence: ['{fact}.']
  emotional:
    openers: ['News on {about}.', 'More on {about}.']
    evidence: ['{fact}.']
  sensational:
    openers: ['News on {about}.', 'More on {about}.']
    evidence: ['{fact}.']
  sceptical:
    openers: ['News on {about}.', 'More on {about}.']
    evidence: ['{fact}.']
  managed_stability:
    stances: ['{agency} will {plan}.']
  progress_and_stewardship:
    stances: ['Try {remedy}.']
partisan:
  factual:
    openers: ['News on {about}.', 'More on {about}.']
    evidence: ['{fact}.']
  analytical:
    openers: ['News on {about}.', 'More on {about}.']
    evidence: ['{fact}.']
  emotional:
    openers: ['News on {about}.', 'More on {about}.']
    evidence: ['{fact}.']
  sensational:
    openers: ['News on {about}.', 'More on {about}.']
    evidence: ['{fact}.']
  sceptical:
    openers: ['News on {about}.', 'More on {about}.']
    evidence: ['{fact}.']
  managed_stability:
    stances: ['{agency} will {plan}.']
  progress_and_stewardship:
    stances: ['Try {remedy}.']
rando:
  factual:
    openers: ['News on {about}.', 'More on {about}.']
    evidence: ['{fact}.']
  analytical:
    openers: ['News on {about}.', 'More on {about}.']
    evidence: ['{fact}.']
  emotional:
    openers: ['News on {about}.', 'More on {about}.']
    evidence: ['{fact}.']
  sensational:
    openers: ['News on {about}.', 'More on {about}.']
    evidence: ['{fact}.']
  sceptical:
    openers: ['News on {about}.', 'More on {about}.']
    evidence: ['{fact}.']
  managed_stability:
    stances: ['{agency} will {plan}.']
  progress_and_stewardship:
    stances: ['Try {remedy}.']
