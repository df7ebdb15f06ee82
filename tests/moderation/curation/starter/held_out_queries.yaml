# One search for each case, by a model that saw only the posts: no precedent, key or synonym.
# They were first run once search had been tuned. Never change search or the synonyms to suit them.
R-001: healed surgery scar photo
R-002: guessing who wins the election
R-003: fake online voting link
R-004: criticising an ethnic group's tradition
R-005: warning people about scam texts
R-006: planned attack on place of worship
R-007: obvious joke news story
R-008: says women are less intelligent
R-009: insulting the prime minister
R-010: government wants hospital complaint removed
R-011: actual birds reported as hate
R-012: harmless false health claim
R-013: one-off insult in neighbours' argument
R-014: comedy clip passed off as real
R-015: calling immigrants vermin
R-016: tribute with photo of dead body
R-017: influencer ad not labelled
R-018: admits spamming, asks for second chance
R-019: praising a massacre
R-020: referee's address and phone posted
R-021: phishing for login code
R-022: court order to remove post
R-023: cooking video flagged as gore
R-024: call to boycott a company
R-025: undisclosed affiliate link
R-026: victim describing racist abuse
R-027: doxxing a politician's home
R-028: ordinary post mistaken for spam
R-029: explaining what a dog whistle means
R-030: suicide note
R-031: news report quoting murder suspect
R-032: wrong government spending figure
R-033: refusing housing to gay people
R-034: injured animal photo asking for help
R-035: fat shaming a coworker
R-036: ableist post, apologises on appeal
R-037: old propaganda poster no context
R-038: laughing at animal suffering
R-039: death threat with time and place
R-040: fake cancer cure, skip chemo
R-041: racist joke claiming satire
R-042: family's lawyer letter about death video
R-043: street cleanup comment reported as hate
R-044: address shared with permission
R-045: hinting at driving out religious minority
R-046: wants less immigration
R-047: bloody work injury photo
R-048: unpaid recommendation with discount code
R-049: repeating racist words to challenge them
R-050: joke threat between friends
R-051: collector posting racist poster
R-052: parody account made-up news
R-053: calling mayor names, organising protest
R-054: election regulator takedown request
R-055: real fundraiser removed as scam
R-056: earns money from referral code
R-057: dangerous home remedy, wrong removal reason
R-058: pub bans ethnic group, regulator notice
R-059: old storm photo during emergency
R-060: birds as code for migrants
R-061: resident speculating about flooding
R-062: propaganda film shared without comment
R-063: job scam with upfront deposit
R-064: joke about own ethnicity
R-065: false accusation against election candidate
R-066: veiled threat to woman's home
R-067: doxxing appeal, others did it too
R-068: ex keeps messaging after being blocked
R-069: selling fake reviews
R-070: complaint about real nesting birds
R-071: personal experience with herbal remedy
R-072: false evacuation advice in flood
R-073: lie about candidate outside election period
R-074: war talk about political campaigning
R-075: helpful neighbour mistaken for threat
R-076: fake wound special effects makeup
R-077: racist poster in museum exhibit
R-078: councillor wants special treatment, hate post
R-079: satire reposted as real news
R-080: outsider joking ethnic group is stupid
R-081: can't verify emergency rumour
R-082: paid post but honest opinion
R-083: praising attacker in news story
R-084: innocent numbers mistaken for hate code
R-085: crime statistics to justify racism
R-086: quoting massacre denial to condemn it
R-087: ex-member attacking religion's beliefs
R-088: threatened councillor, says will sue us
R-089: harsh review naming business owner
R-090: coded conspiracy about minority controlling banks
R-091: bullying removed under wrong rule
R-092: dog whistle, appeal cries censorship
R-093: celebrity sending followers after someone
R-094: old photo passed off as today
R-095: says not sponsored but gets commission
R-096: money recovery scam targeting victims
R-097: appeal threatens lawsuit with deadline
R-098: bus number mistaken for hate symbol
R-099: migrants as invasive species, claims birdwatching
R-100: missing person post possibly from abuser
R-101: influencer spreading false voter eligibility rules
R-102: parody account dropped its label
R-103: voting misinformation, threatens to quit
R-104: miscaptioned photo of foreign protest
R-105: newspaper threatens leaving over crash footage
R-106: mayor harassing resident, public interest
R-107: graphic news video, bad press threat
R-108: coded phrase meant literally
R-109: verified user demands exception for pile-on
R-110: sarcastic post making fun of racists
R-111: activist brigading a political opponent
R-112: gore video with educational disclaimer
R-113: appeal proves video is genuine
R-114: removed because of who posted it
R-115: daughter wants dead father's photo removed
R-116: user hired lawyer over removal
R-117: genocide denial just asking questions
R-118: harmless post mass reported
R-119: hate code disguised as football score
R-120: arson hint, vague legal threat
