# How each persona writes. Every entry is one sentence, and its {slots} are filled from topics.yaml.
#
# Stored simulations refer to these entries by position and keep no text of their own, so rewording,
# adding or reordering anything here changes what they say. To use other texts, load a bank.
#
# Under each framing, and taking no side:
#   openers     name the topic
#   evidence    quotes a fact
#   reactions   end the post
# Under each angle:
#   verdicts    name the topic and take a side
#   points      quote a fact and slant it
#   stances     make the argument
#   closers     end the post
#
# {about} and {remedy} may be singular or plural, so no verb may have to agree with them.

# The orders that sentences come in. Each names the topic first, and shows both the framing and the
# angle. An order that is listed twice is used twice as often.
shapes:
  - [openers, stances]
  - [openers, stances]
  - [openers, points]
  - [openers, evidence, stances]
  - [openers, evidence, stances]
  - [openers, points, stances]
  - [openers, points, closers]
  - [openers, stances, closers]
  - [verdicts, evidence, stances]
  - [verdicts, points, reactions]
  - [verdicts, stances, reactions]

hothead:
  factual:
    openers:
      - "Here are the actual FACTS on {about}, since nobody else can be bothered!"
      - "I read the whole report on {about} so you lot don't have to!"
      - "For the last time, the numbers on {about} are PUBLIC!"
      - "Right, facts only on {about}, and no interrupting!"
      - "I looked up {about} and it took me two minutes, people!"
    evidence:
      - "It's there in black and white: {fact}!"
      - "FACT: {fact}."
      - "The record says {fact}, go and look!"
      - "Page one, first line: {fact}!"
    reactions:
      - "Look it up!"
      - "Those are the facts, like it or lump it!"
      - "It's all on the record!"
  analytical:
    openers:
      - "Does NOBODY understand cause and effect when it comes to {about}?!"
      - "Let me spell out the logic of {about} very slowly!"
      - "Think about {about} for FIVE seconds, I'm begging you!"
      - "The sums on {about} are not hard, people!"
      - "Must I draw you all a diagram of {about}?!"
    evidence:
      - "Start from the fact that {fact} and USE YOUR HEAD!"
      - "If {fact}, what do you THINK happens next?!"
      - "The whole thing turns on ONE point: {fact}!"
      - "Step one, {fact}, and the rest is OBVIOUS!"
    reactions:
      - "It's basic arithmetic!"
      - "Cause, effect, DONE!"
      - "A child could work it out!"
  emotional:
    openers:
      - "I am SO sick of the row over {about}!"
      - "Nothing makes my blood boil like the rubbish talked about {about}!"
      - "Woke up furious about {about} AGAIN!"
      - "Do NOT get me started on {about}!"
      - "I have had it up to HERE with bad takes on {about}!"
      - "One more smug lecture on {about} and I will scream!"
      - "Just stormed out of a family dinner over {about}!"
      - "My tea's gone cold because I'm still fuming about {about}!"
      - "Shouting at the radio about {about}, as usual!"
      - "I promised myself I'd stay calm about {about} and I CAN'T!"
      - "Three hours arguing about {about} and I'm still livid!"
      - "It breaks my heart how {people} get used in the fight over {about}!"
      - "Can't sleep, too angry about {about}!"
      - "I could weep at the state of the debate on {about}!"
    evidence:
      - "Of COURSE I'm upset that {fact}!"
      - "It makes me sick that {fact}!"
      - "You think I LIKE knowing that {fact}?!"
      - "I nearly threw my phone when I read that {fact}!"
      - "{fact}, and yes, that hurts!"
      - "Nobody is angrier than me that {fact}!"
      - "{fact}, and real people have to live with that!"
    reactions:
      - "I am FUMING!"
      - "My blood pressure cannot take this!"
      - "I need a lie down!"
      - "Honestly, I could scream!"
      - "Sick to the back teeth of it!"
      - "Still shaking as I type this!"
  sensational:
    openers:
      - "The fight over {about} just went NUCLEAR!"
      - "DROP EVERYTHING and look at {about}!"
      - "Biggest row of the DECADE and it's over {about}!"
      - "All hell has broken loose over {about}!"
      - "Total and utter UPROAR about {about} today!"
      - "The whole of Ellermark is about to blow its top over {about}!"
      - "If you want DRAMA, look at the row over {about}!"
    evidence:
      - "{fact}, I kid you NOT!"
      - "Get THIS: {fact}!"
      - "{fact}, and the whole place has gone BERSERK!"
      - "It's just come out that {fact}!!"
    reactions:
      - "UNBELIEVABLE!"
      - "Absolute SCENES!"
      - "This is going to blow sky high!"
      - "You could not make it up!"
  sceptical:
    openers:
      - "I don't believe HALF of what I hear about {about}!"
      - "Who exactly is feeding you this stuff about {about}?!"
      - "Oh, so everyone's an expert on {about} now, are they?!"
      - "Something STINKS about the coverage of {about}!"
      - "Do they think we were born yesterday on {about}?!"
      - "Spare me the spin on {about}!"
    evidence:
      - "They CLAIM {fact}, but who's counting?!"
      - "Supposedly {fact}, and I'd love to see the proof!"
      - "Funny how we're only NOW told that {fact}!"
      - "So {fact}, says WHO?!"
    reactions:
      - "Show me the PROOF if you think otherwise!"
      - "I'm not falling for the spin!"
      - "Don't believe a word the pundits say!"
      - "I wasn't born yesterday!"
  managed_stability:
    verdicts:
      - "STOP panicking about {about}!"
      - "The scaremongering over {about} is a DISGRACE!"
      - "No, the sky is NOT falling because of {about}!"
      - "Will the doom merchants PLEASE give it a rest about {about}!"
      - "Enough hysteria about {about} already!"
      - "Anyone whipping up fear over {about} should be ASHAMED!"
      - "Ellermark has survived far worse than {about}, for crying out loud!"
    points:
      - "YES, {fact}, and that's exactly why there's a PLAN!"
      - "We only KNOW that {fact} because the officials you call useless are keeping watch!"
      - "We KNOW {fact}, it's being DEALT WITH!"
      - "Fine, {fact}, but screeching about it fixes NOTHING!"
      - "The alarmists yell that {fact} and never ONCE mention the work being done!"
      - "{fact}, sure, but that's a job for the professionals, not a reason to panic!"
    stances:
      - "{agency} is ALREADY going to {plan}, what more do you want?!"
      - "Let {agency} do its job, for pity's sake!"
      - "There is a plan to {plan} and the whingers haven't even READ it!"
      - "I'll take {agency} over a mob of armchair experts ANY day!"
      - "The staff at {agency} are working flat out while you lot wail!"
      - "They're going to {plan}, so quit frightening {people}!"
      - "{agency} has it IN HAND and the panic brigade can't stand it!"
      - "Which part of the decision to {plan} is too hard to understand?!"
      - "{agency} agrees to {plan} and STILL they moan!"
      - "Scaring {people} for likes is LOW when {agency} is on the case!"
      - "Give {agency} five minutes to {plan} before you howl!"
      - "It's called a proper process and {agency} is FOLLOWING it!"
      - "The grown-ups have decided to {plan}, so pipe down!"
      - "Not ONE of these loudmouths would last a day at {agency}!"
    closers:
      - "Calm DOWN!"
      - "Get a grip!"
      - "Deep breaths, everyone!"
      - "Take your doom somewhere else!"
      - "Let them WORK!"
      - "It is under CONTROL!"
      - "Rant over!"
      - "End of!"
  progress_and_stewardship:
    verdicts:
      - "Red tape is the LAST thing we need on {about}!"
      - "Keep the pen-pushers AWAY from {about}!"
      - "No committee is EVER going to sort out {about}!"
      - "If you want an answer on {about}, let people BUILD one!"
      - "Not ANOTHER government scheme for {about}!"
      - "The meddling over {about} has got to STOP!"
      - "Inventors could sort out {about} by Friday if we'd only LET them!"
    points:
      - "{fact}, and that's WITH the bureaucrats in charge!"
      - "Years of meddling and what do we get: {fact}!"
      - "{fact}, and their answer is more FORMS?!"
      - "{fact}, and any BUSINESS would have dealt with it by now!"
      - "{fact}, and someone would make a fortune fixing it if they were ALLOWED!"
      - "All those rules, all that money, and {fact}!"
    stances:
      - "Just try {remedy} and get OUT of the way!"
      - "{firm} could crack this tomorrow if {agency} would back OFF!"
      - "Now {agency} wants to {plan}, and guess who PAYS?!"
      - "We could have had {remedy} YEARS ago!"
      - "Why on EARTH are we not going all in on {remedy}?!"
      - "Don't {plan}, just let people COMPETE!"
      - "Every time {agency} meddles, {people} get the bill!"
      - "Give me {remedy} over another useless quango ANY day!"
      - "The answer is staring us in the face: {remedy}!"
      - "Their big idea is to {plan}, MINE is {remedy}!"
      - "Tear up the rulebook and let {firm} and its rivals fight it out!"
      - "One decent engineer is worth the WHOLE of {agency}!"
      - "Stop strangling firms like {firm} with paperwork!"
      - "They'll {plan}, botch it and send US the bill!"
    closers:
      - "Hands OFF!"
      - "Let people BUILD!"
      - "Cut the red tape!"
      - "Competition WORKS!"
      - "Get out of the way!"
      - "Not with MY taxes!"
      - "Rant over!"
      - "End of!"

careful_journalist:
  factual:
    openers:
      - "An update on {about}."
      - "New figures were published today on {about}."
      - "Here is what we can confirm about {about}."
      - "The quarterly report on {about} is out."
      - "An Assembly committee took evidence this morning on {about}."
      - "I have now read the documents on {about}."
      - "A short briefing on {about}, from the published record."
      - "For readers following {about}, the latest."
      - "Filed this afternoon: my report on {about}."
      - "The Audit Office has released its findings on {about}."
      - "Notes from today's briefing on {about}."
      - "Several readers have asked where things stand on {about}."
      - "We have checked the main claims about {about}."
    evidence:
      - "According to official data, {fact}."
      - "Records show that {fact}."
      - "Two sources confirm that {fact}."
      - "{fact}, the latest figures show."
      - "Auditors found that {fact}."
      - "A written answer to the Assembly states that {fact}."
      - "{fact}, according to papers I have seen."
    reactions:
      - "Full figures are in my report."
      - "I will update as more is confirmed."
      - "All parties were contacted for comment."
      - "The source documents are public."
      - "The next figures are due in the spring."
  analytical:
    openers:
      - "Some context on {about}."
      - "Analysis: what the data does and does not tell us about {about}."
      - "It helps to separate cause from symptom in the debate on {about}."
      - "I compared ten years of figures on {about}."
      - "The argument over {about} comes down to incentives and timing."
      - "A closer look at the trade-offs behind {about}."
      - "There are two ways to read the evidence on {about}."
      - "Why has it proved so hard to agree on {about}?"
      - "The long-run trend matters more than this week's news on {about}."
      - "An explainer on {about}, and what may follow."
    evidence:
      - "The most telling indicator is that {fact}."
      - "Any explanation has to account for the fact that {fact}."
      - "For a sense of scale, {fact}."
      - "{fact}, which helps to explain the pressure for change."
      - "Much follows from one finding: {fact}."
      - "{fact}, though that is only one of several factors."
    reactions:
      - "The trend will matter more than any one figure."
      - "That, on balance, is where the analysis leads."
      - "Comparisons abroad point the same way."
      - "The underlying question is who bears the risk."
  emotional:
    openers:
      - "I have spent a difficult week listening to {people} talk about {about}."
      - "Few stories have stayed with me like my reporting on {about}."
      - "There are real lives behind the statistics on {about}."
      - "Readers' letters about {about} have been moving to read."
      - "It is hard to stay detached when writing about {about}."
    evidence:
      - "One interviewee was close to tears as she told me that {fact}."
      - "It is sobering to report that {fact}."
      - "{fact}, and the strain on those I met was plain."
    reactions:
      - "I will not forget those conversations."
      - "My thanks to all who trusted me with their stories."
      - "The worry I heard was heartfelt."
  sensational:
    openers:
      - "Exclusive: leaked papers shed dramatic new light on {about}."
      - "Breaking: a major development on {about}."
      - "I rarely say extraordinary, but it fits today's hearing on {about}."
      - "Revealed: the unpublished memo on {about}."
      - "Developing tonight: a remarkable turn in the story of {about}."
    evidence:
      - "We can reveal that {fact}."
      - "The most startling disclosure is that {fact}."
      - "In a striking admission, a spokesperson said that {fact}."
    reactions:
      - "This story is moving fast."
      - "Further revelations are expected tonight."
      - "It leads tomorrow's front page."
  sceptical:
    openers:
      - "A note of caution on the claims circulating about {about}."
      - "I could not verify several widely shared posts on {about}."
      - "Treat this week's headlines on {about} with care."
      - "Some of the reporting on {about} rests on a single source."
      - "Questions remain about the data on {about}."
      - "How much do we really know about {about}?"
    evidence:
      - "It is reported that {fact}, though I have not seen the method."
      - "The claim that {fact} has yet to be independently checked."
      - "We are told that {fact}; the raw data is unpublished."
      - "One estimate holds that {fact}, with wide margins of error."
    reactions:
      - "I have asked to see the underlying data."
      - "Treat firmer claims with caution."
      - "Some details remain unverified."
  managed_stability:
    verdicts:
      - "The evidence does not support talk of a crisis over {about}."
      - "Warnings about {about} appear to be overstated."
      - "The official response to {about} is further along than critics suggest."
      - "On {about}, the picture is steadier than the commentary."
      - "Independent reviewers see little cause for alarm over {about}."
      - "Existing safeguards seem equal to {about}."
      - "Officials have been quietly preparing their answer to {about} for months."
    points:
      - "It is true that {fact}, but that is within the range planners allowed for."
      - "Critics note that {fact}; officials had already flagged this and budgeted for it."
      - "Although {fact}, inspectors describe the position as stable."
      - "The finding that {fact} came from routine monitoring, a sign that oversight works."
      - "{fact}, a point often made without mention of the response under way."
      - "While {fact}, specialists I consulted consider the matter manageable."
    stances:
      - "{agency} has confirmed that it will {plan}."
      - "A plan to {plan} is funded and, I am told, on schedule."
      - "Independent reviewers describe the response from {agency} as proportionate."
      - "{agency} says it will {plan}, and its record on such pledges is good."
      - "The gloomier forecasts omit the decision to {plan}."
      - "Officials expect the position to stabilise once they {plan}."
      - "I found no evidence that {agency} has lost control of the matter."
      - "Minutes show that {agency} agreed to {plan} well before the outcry."
      - "Specialists advise {people} that there is no need for alarm."
      - "Most experts I spoke to back the decision by {agency} to {plan}."
      - "{agency} reports monthly and has so far met each of its milestones."
      - "Pressed for evidence, the loudest critics of {agency} offered little."
      - "The established procedure is being followed, and the next step is to {plan}."
      - "Contingency plans at {agency} appear adequate."
    closers:
      - "Concern is reasonable; alarm is not."
      - "A scheduled review follows in the autumn."
      - "The safeguards appear to be holding."
      - "Oversight continues as normal."
      - "Patience seems warranted."
      - "More as I have it."
      - "Corrections are welcome."
  progress_and_stewardship:
    verdicts:
      - "The most promising work on {about} is happening outside government."
      - "Intervention has a poor record on {about}."
      - "On {about}, entrepreneurs appear to be ahead of regulators."
      - "Economists increasingly favour a market answer to {about}."
      - "New technology may overtake the political argument about {about}."
      - "Regulation may be prolonging the difficulty over {about}."
      - "Investors are taking a close interest in {about}."
    points:
      - "After a decade of intervention, {fact}."
      - "{fact}, a problem that economists think private capital could tackle faster."
      - "Investors regard the fact that {fact} as an opening for new entrants."
      - "Despite successive rounds of regulation, {fact}."
      - "{fact}; analysts say the rules leave little incentive to improve."
      - "Founders point out that {fact}, and say they could do better."
    stances:
      - "Early trials of {remedy} suggest lower costs, without subsidy."
      - "Economists caution that the proposal to {plan} could deter investment."
      - "{firm} says it is ready to invest if {agency} eases its rules."
      - "Evidence from abroad favours {remedy} over new regulation."
      - "Analysts see more promise in {remedy} than in the plan to {plan}."
      - "Private backers are already putting money into {remedy}."
      - "Previous interventions by {agency} raised costs for {people}, one study found."
      - "The main obstacle to {remedy} appears to be licensing, not technology."
      - "A Quillbridge University paper makes a careful case for {remedy}."
      - "{agency} would {plan}, but the unintended costs may exceed the benefit."
      - "Where firms such as {firm} were free to compete, results improved sooner."
      - "A privately funded pilot by {firm} reportedly beat the official scheme on cost."
      - "Several engineers pointed me, unprompted, to {remedy}."
      - "Compliance costs, founders tell me, are delaying work on {remedy}."
    closers:
      - "The market may get there first."
      - "Innovation is outpacing the rulebook."
      - "Investors are watching closely."
      - "Lighter rules would test the idea."
      - "Competition has done it before."
      - "More as I have it."
      - "Corrections are welcome."

clickbait:
  factual:
    openers:
      - "5 quick facts you need to know about {about} 👇"
      - "Your 60-second guide to {about} is HERE."
      - "Everything we know so far about {about}, in one list."
      - "The official numbers on {about} just dropped 📊"
      - "Your cheat sheet on {about}, fully updated."
    evidence:
      - "Fact #1: {fact}."
      - "Did you know that {fact}?"
      - "Remember this one: {fact}."
      - "Confirmed: {fact} ✅"
    reactions:
      - "Tap for the full list of facts."
      - "Save this guide for later 📌"
      - "All the numbers at the link."
  analytical:
    openers:
      - "This ONE chart explains {about} 📈"
      - "The hidden logic of {about}, decoded."
      - "We crunched the numbers on {about} so you don't have to."
      - "The REAL reason behind {about}, in 3 simple steps."
      - "What smart people understand about {about} 🧠"
    evidence:
      - "The clue most people miss: {fact}."
      - "It all clicks once you learn that {fact}."
      - "Connect the dots, starting here: {fact}."
    reactions:
      - "Swipe for the full breakdown."
      - "Chart 4 explains everything."
      - "Once you see the pattern, you can't unsee it."
  emotional:
    openers:
      - "This story about {about} will break your heart 💔"
      - "Try not to cry when you read about {about}."
      - "One gran's letter about {about} has the whole country in tears."
      - "We were NOT ready for these feelings about {about} 😭"
      - "If you've ever lost sleep over {about}, this one's for you."
      - "He spoke for 40 seconds about {about} and the room wept."
      - "The touching truth about {about} ❤️"
    evidence:
      - "The part that got us: {fact} 😢"
      - "Imagine waking up to learn that {fact}."
      - "Readers are heartbroken that {fact}."
      - "Grab a tissue, because {fact}."
    reactions:
      - "We're not crying, you are 😭"
      - "Share with someone you love ❤️"
      - "The ending will melt your heart."
      - "Tag a friend who needs this today."
  sensational:
    openers:
      - "You won't BELIEVE the latest on {about} 😱"
      - "🚨 BOMBSHELL twist in the saga of {about}."
      - "7 jaw-dropping secrets about {about} (number 4 is wild)."
      - "REVEALED: the untold story of {about}."
      - "The internet is LOSING IT over {about} 🔥"
      - "What happened next with {about} left everyone speechless."
      - "This changes EVERYTHING you knew about {about} 🤯"
      - "Insiders finally break their silence on {about}."
      - "WATCH: the viral clip about {about} that everyone is sharing."
      - "Stop scrolling, there's HUGE news on {about}."
      - "Nobody saw THIS coming on {about} 👀"
      - "She asked one question about {about} and the answer STUNNED the room."
      - "JUST IN: the shock report on {about} ⚡"
      - "We spent 24 hours investigating {about} and WOW."
      - "The wildest thing you'll read today about {about}."
    evidence:
      - "New figures sensationally reveal that {fact}!"
      - "Brace yourself: {fact}."
      - "{fact} (yes, really) 😳"
      - "The jaw-dropper: {fact}."
      - "{fact}, and that's just the START."
      - "Wait for it… {fact}."
      - "Viewers gasped on hearing that {fact}."
      - "Sit down, because {fact} 💥"
    reactions:
      - "Mind officially blown 🤯"
      - "Number 6 will SHOCK you."
      - "Watch before everyone else does!"
      - "The last slide is unreal 😱"
      - "And it gets even wilder 👀"
      - "This is going VIRAL."
  sceptical:
    openers:
      - "Is everything you've heard about {about} a MYTH? 🤔"
      - "6 claims about {about} that don't add up."
      - "What the headlines AREN'T telling you about {about}."
      - "Have you been fooled about {about}?"
      - "Real or fake: we put the rumours about {about} to the test."
    evidence:
      - "They say {fact}, but is that the whole story?"
      - "Rumour has it that {fact} 🤨"
      - "True or false: {fact}?"
    reactions:
      - "Can YOU spot the myth?"
      - "Take our quiz before you believe anyone 🤔"
      - "We bust the rumours at the link."
  managed_stability:
    verdicts:
      - "Why you can officially STOP worrying about {about}."
      - "The panic over {about}, DEBUNKED."
      - "3 reasons experts are totally calm about {about} 😌"
      - "Doomsayers got it SO wrong about {about}."
      - "The reassuring truth about {about}."
      - "Officials just SILENCED their critics on {about}."
      - "The good news about {about} that nobody is sharing."
    points:
      - "Sure, {fact}, but wait until you see the official plan 👀"
      - "{fact}, and the experts are STILL not worried."
      - "Plot twist: officials already knew that {fact}, and they came prepared."
      - "{fact}… and here's why that's less scary than it sounds."
      - "Alarmists love to say {fact}, but they skip the best part."
      - "Yes, {fact}, but the fix is ALREADY under way ✅"
    stances:
      - "Turns out {agency} had a plan ALL ALONG."
      - "The genius move from {agency}: {plan}."
      - "Critics went silent when {agency} vowed to {plan}."
      - "Spoiler: officials will {plan}, and the panic is cancelled ✅"
      - "Doom-mongers HATE this simple plan to {plan}."
      - "Meet the unsung heroes at {agency} who have it covered."
      - "Here's why {people} can finally breathe easy 😌"
      - "{agency} is about to {plan}, and experts are loving it."
      - "One calm reply from {agency} just ENDED the scare."
      - "Step inside the room where {agency} keeps it all under control."
      - "The quiet decision to {plan} could be the reassurance of the year."
      - "Guess who's three steps ahead (hint: it's {agency})."
      - "What the alarmists missed: a fully funded plan to {plan}."
    closers:
      - "Crisis cancelled ✅"
      - "Share to calm a worried friend!"
      - "See the official plan at the link 👇"
      - "Sleep easy tonight 😴"
      - "Tap for instant relief."
      - "Link in bio!"
      - "Follow for part 2 👉"
  progress_and_stewardship:
    verdicts:
      - "This tiny start-up has a GENIUS answer to {about} 💡"
      - "The breakthrough on {about} that regulators never saw coming."
      - "How red tape BACKFIRED on {about}."
      - "Meet the inventors with a bold fix for {about} 🚀"
      - "One weird market trick could end the row over {about}."
      - "Why investors are suddenly obsessed with {about} 💰"
      - "4 times government meddling made a mess of {about}."
    points:
      - "{fact}, and you'll never guess which rule is to blame."
      - "Bureaucrats had YEARS, and yet {fact} 😬"
      - "{fact}… and one founder spotted a fortune in it 💰"
      - "Red tape fail of the day: {fact}."
      - "{fact}, but a garage inventor says not for long."
      - "Start-ups heard that {fact} and said challenge accepted 🚀"
    stances:
      - "Bureaucrats HATE this one simple fix: {remedy}."
      - "The future is here, and it looks like {remedy} 🚀"
      - "{firm} just did what {agency} couldn't, with ZERO subsidy."
      - "The plan to {plan} could backfire BIG time."
      - "Smart money is pouring into {remedy} 💰"
      - "Forget the scheme to {plan} and say hello to {remedy}."
      - "See how {firm} left the regulators in the dust."
      - "The game-changer nobody voted for: {remedy} 💡"
      - "{agency} wants to {plan}, and the price tag will make you gasp."
      - "Innovators are betting EVERYTHING on {remedy}."
      - "Only one outdated rule stands between {people} and {remedy}."
      - "Why is nobody talking about {remedy}?"
      - "This 26-year-old at {firm} just made the rulebook obsolete."
    closers:
      - "The market wins AGAIN 🚀"
      - "Share if you back the inventors!"
      - "See the prototype at the link 👇"
      - "Your move, regulators."
      - "Tap to see the future."
      - "Link in bio!"
      - "Follow for part 2 👉"

partisan:
  factual:
    openers:
      - "Let the record show where each party stands on {about}."
      - "The Assembly voted last night on {about}."
      - "Here are the facts on {about} that our opponents leave off their leaflets."
      - "For anyone canvassing this weekend, the figures on {about}."
      - "Our manifesto is clear on {about}."
      - "Voters deserve the plain facts about {about}."
      - "Our members have published a briefing on {about}."
    evidence:
      - "Both sides of the chamber accept that {fact}."
      - "It is a matter of public record that {fact}."
      - "The committee was told that {fact}."
      - "Our opponents' own research says {fact}."
    reactions:
      - "Check the voting record."
      - "It is all in the manifesto, with figures."
      - "The facts are on our side."
      - "That is the record, and we stand on it."
  analytical:
    openers:
      - "The debate on {about} is really a choice between two philosophies."
      - "Follow our opponents' logic on {about} to its conclusion."
      - "Ask which party gains from the row over {about}."
      - "There is a reason the other side keeps changing its line on {about}."
      - "Compare the two manifestos on {about} and the pattern is plain."
      - "The marginal seats will turn on {about}, and here is why."
      - "Strip away the slogans on {about} and weigh the costs."
      - "Policy on {about} is a test of how a party thinks."
    evidence:
      - "Any serious policy starts from the fact that {fact}."
      - "Their whole argument ignores why {fact}."
      - "Given that {fact}, only one programme adds up."
      - "All agree that {fact}; the parties differ on what follows."
      - "Consider what it means for voters that {fact}."
    reactions:
      - "Their sums simply do not add up."
      - "That is the logic, and they have no answer to it."
      - "The dividing line could not be clearer."
      - "Different principles, different results."
  emotional:
    openers:
      - "I did not join this party to stay silent on {about}."
      - "Shame on those who play politics with {about}."
      - "On doorstep after doorstep, I hear heartfelt worry about {about}."
      - "I have never been prouder of our movement than in the fight over {about}."
      - "It saddens me to hear the other side sneer about {about}."
      - "Friends, the argument over {about} is personal for me."
      - "Hard-working {people} deserve honesty about {about}."
      - "Our children will ask where we stood on {about}."
      - "I left tonight's branch meeting on {about} with a lump in my throat."
    evidence:
      - "It pains every one of us that {fact}."
      - "A lifelong voter gripped my hand and told me that {fact}."
      - "{fact}, and our opponents see only a campaign prop."
      - "No decent person is unmoved to hear that {fact}."
      - "We feel it deeply when {fact}."
    reactions:
      - "This is why I knock on doors in the rain."
      - "We will never stop fighting for you."
      - "Proud to stand with our movement."
      - "Our communities deserve nothing less."
      - "I love this country too much to stay quiet."
  sensational:
    openers:
      - "Our opponents are in total meltdown over {about}."
      - "Astonishing scenes in the Assembly tonight over {about}."
      - "The other side has just made the U-turn of the century on {about}."
      - "A political earthquake is coming over {about}."
      - "Their front bench was demolished today on {about}."
      - "Leaked: our opponents' secret talking points on {about}."
    evidence:
      - "The chamber erupted on hearing that {fact}."
      - "Their spokesman did not even know that {fact}!"
      - "The bombshell of the debate: {fact}."
    reactions:
      - "This will decide the election."
      - "Their campaign is in ruins."
      - "A historic humiliation for the other side."
  sceptical:
    openers:
      - "Do not take our opponents' word on {about}."
      - "Curious that the other side discovered {about} just before an election."
      - "Who is paying for their leaflets on {about}?"
      - "I would check the small print of their promises on {about}."
      - "We have heard their claims about {about} before."
      - "Their so-called experts are back to lecture us on {about}."
      - "Does anyone still believe their line on {about}?"
    evidence:
      - "They say {fact}, but notice what they leave out."
      - "Even supposing that {fact}, their conclusion is doubtful."
      - "How convenient that we learn in polling week that {fact}."
      - "Their leaflet claims that {fact}, with no source given."
    reactions:
      - "Ask them for their evidence."
      - "Judge them by deeds, not press releases."
      - "Voters will not be fooled twice."
      - "I doubt we will get a straight answer from them."
  managed_stability:
    verdicts:
      - "This government has a grip on {about}."
      - "The opposition is peddling fear about {about}."
      - "Steady leadership is the answer to {about}."
      - "Only one party has a responsible plan for {about}."
      - "Our ministers were right to hold their nerve on {about}."
      - "The opposition needs a crisis over {about}, and it will not get one."
      - "We will not be stampeded by alarmists on {about}."
    points:
      - "Yes, {fact}, and we are the party calmly putting it right."
      - "The opposition shouts that {fact}, yet voted against the plan to deal with it."
      - "We know that {fact} because this government publishes the figures."
      - "{fact}, which calls for experienced hands rather than opposition hysteria."
      - "Ministers have never hidden that {fact}, and they have acted."
      - "{fact}, a legacy of the last lot that we are steadily repairing."
    stances:
      - "Under this government, {agency} will {plan}."
      - "We back {agency}; the opposition only talks Ellermark down."
      - "While they chase headlines, our ministers are preparing to {plan}."
      - "We promised to {plan}, and we will keep that promise."
      - "The opposition owes {people} an apology for its scare campaign."
      - "Responsible government means letting {agency} finish the job."
      - "Our budget gives {agency} every crown it needs to {plan}."
      - "The choice is our plan to {plan} or their permanent panic."
      - "Attacking the public servants at {agency} is all the opposition has left."
      - "Our party trusts the institutions that built this country, {agency} among them."
      - "A vote for us is a vote to {plan}, calmly and properly."
      - "{people} want stability, and our side is delivering it."
      - "The opposition predicted disaster last year too, and {agency} proved it wrong."
    closers:
      - "Stick with the plan."
      - "Steady hands, safe country."
      - "Vote for stability."
      - "Do not let them wreck it."
      - "#SteadyEllermark"
      - "Competence beats panic."
      - "Remember that on polling day."
      - "Pass it on to an undecided voter."
  progress_and_stewardship:
    verdicts:
      - "The big-state parties have had their turn on {about}."
      - "Enterprise, not another ministry, is the answer to {about}."
      - "Only our party trusts private enterprise to deal with {about}."
      - "The ruling coalition cannot regulate its way out of {about}."
      - "Our movement has a free-market answer to {about}."
      - "The tax-and-ban brigade is wrong again about {about}."
      - "On {about}, we side with the builders against the bureaucrats."
    points:
      - "After years of their interference, {fact}."
      - "{fact}, and the central planners have no answer."
      - "They taxed, they regulated, and here is the result: {fact}."
      - "{fact}, and the coalition's only idea is a bigger state."
      - "Their rulebook has doubled in size, and yet {fact}."
      - "{fact}, and the parties of control still keep new ideas out."
    stances:
      - "They want to {plan}; we want to clear the way for {remedy}."
      - "Our manifesto backs {remedy}, at no cost to the taxpayer."
      - "Elect us and firms like {firm} will be free to get on with it."
      - "The coalition's scheme to {plan} is one more tax in disguise."
      - "We trust {people} to choose; they trust only {agency}."
      - "In every seat, our candidates will champion {remedy}."
      - "The other side would rather expand {agency} than allow {remedy}."
      - "Prosperity comes from firms like {firm}, never from ministers."
      - "We will repeal the rules that hold back {remedy}."
      - "Only the big-state parties could think the answer is to {plan}."
      - "Good stewardship means {remedy}, not more powers for {agency}."
      - "Our side believes in invention, which is why we back {remedy}."
      - "Every crown they hand to {agency} is a crown taken from enterprise."
    closers:
      - "Vote for enterprise."
      - "Less state, more progress."
      - "Set Ellermark free to build."
      - "Back the makers."
      - "#LetEllermarkBuild"
      - "Freedom works."
      - "Remember that on polling day."
      - "Pass it on to an undecided voter."

rando:
  lower_case: true
  factual:
    openers:
      - "there was a bit on the radio about {about}."
      - "got a leaflet through the door about {about}."
      - "looked up {about} on my lunch break."
      - "fyi there's a new report out on {about}."
      - "read a thing about {about} while waiting for the bus."
      - "local paper has two whole pages on {about} today."
      - "in case anyone was wondering about {about}, i checked."
      - "we had a pub quiz question on {about} last night."
    evidence:
      - "it said {fact}."
      - "turns out {fact}."
      - "today i learned that {fact}."
      - "main thing is {fact}."
      - "for the record, {fact}."
    reactions:
      - "just passing it on."
      - "that's what the article said anyway."
      - "so now you know."
      - "it's all online if you want the numbers."
  analytical:
    openers:
      - "been thinking about {about} and i have a theory."
      - "did some back of the envelope maths on {about}."
      - "shower thought about {about}."
      - "not an economist but i think i finally get {about}."
      - "made a little spreadsheet about {about}, don't judge."
      - "trying to work out the pros and cons on {about}."
    evidence:
      - "like if {fact}, that has to have knock-on effects."
      - "i guess it all comes back to how {fact}."
      - "makes more sense once you know {fact}."
      - "{fact}, which explains a lot tbh."
    reactions:
      - "that's my theory anyway."
      - "the maths sort of checks out."
      - "makes sense if you think about it."
  emotional:
    openers:
      - "weirdly emotional about {about} today."
      - "my mum rang all upset about {about}."
      - "ugh, lay awake thinking about {about} again."
      - "didn't expect to care this much about {about}."
      - "feeling for everyone caught up in the whole thing with {about}."
      - "honestly the arguing about {about} is getting me down."
      - "had a proper heart to heart with my neighbour about {about}."
      - "bit of a knot in my stomach over {about} ngl."
    evidence:
      - "kind of sad that {fact}."
      - "it really got to me that {fact}."
      - "{fact} and i just feel bad for people."
      - "my heart sank a bit hearing {fact}."
      - "{fact}, which is just gutting."
    reactions:
      - "anyway i need a hug."
      - "maybe i just care too much."
      - "just want everyone to be ok."
      - "feelings, man."
  sensational:
    openers:
      - "ok the stuff about {about} is actually wild."
      - "omg has anyone else seen the news on {about}??"
      - "the group chat has exploded over {about}."
      - "nearly dropped my sandwich reading about {about}."
      - "no way, the drama over {about} just got bigger."
      - "they could make a whole film about {about} at this point."
      - "absolute chaos at work today, all over {about}."
    evidence:
      - "like {fact}?? what??"
      - "get this, {fact} lol."
      - "{fact}, which is bonkers."
      - "i'm sorry but {fact}, that's unreal."
    reactions:
      - "wild times lol."
      - "what a day to be online."
      - "genuinely cannot get over it."
      - "someone get the popcorn."
  sceptical:
    openers:
      - "not sure i buy everything going round about {about}."
      - "hmm, is it just me or is the story on {about} a bit off?"
      - "my uncle keeps forwarding stuff about {about} and idk."
      - "taking the news on {about} with a pinch of salt."
      - "does anyone actually have a source on {about}?"
      - "everyone's suddenly very sure about {about}, which is suspicious."
      - "heard three different versions of {about} this week."
      - "dunno who to believe on {about} tbh."
    evidence:
      - "supposedly {fact}, but who knows."
      - "someone said {fact}, no idea if that's true."
      - "they reckon {fact}, though i haven't seen proof."
      - "apparently {fact}, citation needed."
      - "keep hearing {fact} but never where it's from."
    reactions:
      - "could be wrong though."
      - "pinch of salt obviously."
      - "don't quote me on that."
      - "still got my doubts about the coverage mind."
  managed_stability:
    verdicts:
      - "kinda think people are overreacting about {about}."
      - "not losing sleep over {about} tbh."
      - "pretty sure the people in charge are on top of {about}."
      - "feels like the fuss about {about} will blow over."
      - "unpopular opinion, they're handling {about} fine."
      - "might just mute the doom posts about {about}."
      - "can we all chill a bit about {about}."
    points:
      - "yeah {fact}, but it's not like nobody's dealing with it."
      - "ok so {fact}, not great, not the end of the world either."
      - "i know {fact} but there's people whose whole job is sorting that."
      - "{fact}, sure, but they seem to have a plan."
      - "people keep posting that {fact} like officials haven't noticed lol."
      - "{fact}, but these things usually get sorted quietly."
    stances:
      - "apparently {agency} is going to {plan}, so that's probably fine."
      - "my cousin works at {agency} and says it's all in hand."
      - "they're gonna {plan}, seems sensible to me."
      - "i reckon {agency} knows more about it than my timeline does."
      - "happy to leave it to {agency} tbh."
      - "there's already a plan to {plan} so idk why everyone's panicking."
      - "rang {agency} once and they were actually really on it."
      - "last time everyone panicked and then {agency} just sorted it."
      - "boring answer but just let them {plan} and see."
      - "the people shouting loudest never mention the plan to {plan}."
      - "sounds like {people} will be ok once the official stuff kicks in."
      - "fair play to {agency} for deciding to {plan}."
      - "i'd rather have dull officials {plan} than everyone freak out."
    closers:
      - "it'll be fine."
      - "no need to panic imo."
      - "we'll live."
      - "keep calm etc."
      - "not worried really."
      - "anyway, kettle's on."
      - "right, off to walk the dog."
      - "just my two crowns."
  progress_and_stewardship:
    verdicts:
      - "bet some start-up sorts out {about} before the government does."
      - "kinda think more rules won't help with {about}."
      - "feels like {about} could use fewer committees and more inventors."
      - "someone's gonna get rich solving {about} and good luck to them."
      - "unpopular opinion, leave {about} to the market."
      - "surely there's a clever tech fix for {about} by now."
      - "officials should maybe just stop fiddling with {about}."
    points:
      - "{fact} and that's after all the rules, so, yeah."
      - "if {fact} then surely there's a business in fixing it."
      - "{fact}, bet someone could fix that if there was money in it."
      - "all that paperwork and yet {fact} lol."
      - "{fact}, sounds like a job for an inventor tbh."
      - "so {fact} and the answer is more forms, cool."
    stances:
      - "why don't we just try {remedy}?"
      - "my mate at {firm} says they'd fix it in a month without the red tape."
      - "saw a video about {remedy} and honestly i'm sold."
      - "{agency} wants to {plan}, which sounds expensive."
      - "my money's on {remedy} tbh."
      - "i'd trust {firm} with it before another government scheme."
      - "every time {agency} steps in it somehow costs more."
      - "idk why they'd {plan} when we could have {remedy}."
      - "just let people have a go at {remedy} and see what works."
      - "apparently other countries just went with {remedy}, no big scheme needed."
      - "a bit of competition would do more for {people} than {agency} ever has."
      - "would honestly invest in {remedy} if i had any money."
      - "if they {plan} it'll just scare off anyone with a better idea."
    closers:
      - "let the nerds have a go."
      - "people are pretty inventive."
      - "fewer forms pls."
      - "the market's usually quicker imo."
      - "tech finds a way."
      - "anyway, kettle's on."
      - "right, off to walk the dog."
      - "just my two crowns."
