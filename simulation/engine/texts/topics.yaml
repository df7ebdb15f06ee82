# The 301 topics of Ellermark, a fictional country. Every name and figure is invented.
#
# Stored simulations refer to these entries by position and keep no text of their own, so rewording,
# adding or reordering anything here changes what they say. To use other texts, load a bank.
#
# The sentences in voices.yaml have slots, which are filled from a topic and its sector:
#
#   agency   the responsible institution; singular, with "the"
#   firm     a company with something to offer
#   people   those affected; plural
#   about    the topic as it reads after "on" or "about"
#   facts    clauses that can follow "the figures show that"; a post quotes at most one
#   plan     what the agency will do, as it reads after "plans to"
#   remedy   what markets or invention offer, as it reads after "the case for"
#
# Places: Aldmouth (the capital), Corvenham (an industrial city), Vessel Bay (the main port),
# Dunmarrow (steel), Tarnwick (mines), Quillbridge (the university), Brackhaven (fishing), Sellowby
# (a market town), Pellstow (a resort), Wendlecote (a new town), Harrowmere (a lake), the Skerrin
# Isles, the River Ennow, Osier Vale, the Marl Fens, Thrale Forest, Mount Orrel and Kestrel Pass.
# The currency is the crown.

- sector: Electricity
  agency: the Grid Office
  firm: Orrel Power
  people: bill payers
  topics:
    - name: Winter blackouts in Tarnwick
      about: winter blackouts in Tarnwick
      facts:
        - the town lost power 11 times last winter
        - the only line into the valley is 58 years old
        - the longest outage lasted 31 hours
      plan: run a second line up the valley
      remedy: neighbourhood battery banks
    - name: Wind farm connection queue
      about: the wind farm connection queue
      facts:
        - 46 finished turbines are standing idle
        - the average wait for a connection is five years
        - the queue has tripled in four years
      plan: build three new substations
      remedy: privately built grid links
    - name: Faulty smart meters
      about: faulty smart meters
      facts:
        - one meter in nine has stopped sending readings
        - about 80,000 homes get estimated bills
        - a replacement takes 14 weeks on average
      plan: recall the oldest models
      remedy: clip-on readers that work with any supplier
    - name: Skerrin undersea cable
      about: the Skerrin undersea cable
      facts:
        - the cable has failed twice in 18 months
        - backup diesel costs 40,000 crowns a day
        - the last repair took nine weeks
      plan: lay a spare cable
      remedy: tidal turbines owned by the islanders
    - name: Ageing Marl Head reactor
      about: the ageing Marl Head reactor
      facts:
        - the plant is six years past its design life
        - 17% of the country's power depends on one station
        - repairs shut the plant for 94 days last year
      plan: fund a ten-year refit
      remedy: factory-built small reactors
    - name: Evening electricity prices
      about: evening electricity prices
      facts:
        - power costs three times as much at 6pm as at noon
        - the typical bill rose 22% in a year
        - peak demand has broken its record four times since autumn
      plan: cap the peak tariff
      remedy: apps that pay households to shift their demand
    - name: Pylon route through Osier Vale
      about: the pylon route through Osier Vale
      facts:
        - the route puts 112 towers across open farmland
        - 3,400 objections have been lodged
        - burying the whole line would quadruple the cost
      plan: bury the most visible stretch
      remedy: high-capacity wires on the existing towers

- sector: Heat and fuel
  agency: the Fuel Commission
  firm: Emberwick Heat
  people: households
  topics:
    - name: Gas storage at Dunmarrow
      about: gas storage at Dunmarrow
      facts:
        - the caverns hold just nine days of winter demand
        - stocks were 61% full at the first frost
        - two of the five caverns are shut for repair
      plan: set a minimum winter reserve
      remedy: storage space auctioned to traders
    - name: Heat pump installer shortage
      about: the heat pump installer shortage
      facts:
        - the country has only 900 qualified fitters
        - customers wait five months for a survey
        - fitting costs are up 18% in two years
      plan: pay for 2,000 training places
      remedy: plug-in units that need no specialist
    - name: Corvenham's leaking heat network
      about: Corvenham's leaking heat network
      facts:
        - the pipes lose 28% of their heat
        - around 6,000 flats went cold for a week in January
        - the boilers are 45 years old
      plan: reline the main loop
      remedy: waste heat bought from server farms
    - name: Petrol prices on the Skerrin Isles
      about: petrol prices on the Skerrin Isles
      facts:
        - a litre costs 35% more than on the mainland
        - only two filling stations remain
        - the tanker calls once every 12 days
      plan: subsidise the tanker run
      remedy: a bulk-buying club for motorists
    - name: Closure of Tarnwick colliery
      about: the closure of Tarnwick colliery
      facts:
        - 740 jobs are due to go
        - output has halved in six years
        - the last seam runs out in 30 months
      plan: guarantee two years of retraining
      remedy: geothermal heat from the flooded shafts
    - name: Draughty terraces in Sellowby
      about: draughty terraces in Sellowby
      facts:
        - two homes in three have uninsulated walls
        - heating bills run 40% above the national average
        - only 210 houses were upgraded last year
      plan: insulate the town street by street
      remedy: refits paid for out of the savings
    - name: Vessel Bay refinery shutdown
      about: the Vessel Bay refinery shutdown
      facts:
        - the plant makes a third of the nation's diesel
        - repairs are seven weeks behind schedule
        - wholesale diesel is up 13% since spring
      plan: release emergency stocks
      remedy: open bidding for import berths

- sector: Drinking water
  agency: the Water Board
  firm: Harrowmere Hydraulics
  people: water customers
  topics:
    - name: Aldmouth's leaking mains
      about: Aldmouth's leaking mains
      facts:
        - a quarter of the city's water never reaches a tap
        - crews fixed 2,900 bursts last year
        - the oldest pipes were laid 130 years ago
      plan: replace 60 km of pipe a year
      remedy: leak-hunting pipe robots
    - name: Low water at Harrowmere reservoir
      about: low water at Harrowmere reservoir
      facts:
        - the reservoir is 43% full
        - rainfall has been below average for 14 months
        - the level is dropping 6 cm a week
      plan: pipe in water from the north
      remedy: tradable water rights
    - name: Lead pipes in Dunmarrow
      about: lead pipes in Dunmarrow
      facts:
        - about 9,000 homes still have lead plumbing
        - one sample in 20 failed the last round of tests
        - replacement costs 2,400 crowns a house
      plan: swap the pipes free of charge
      remedy: spray-in pipe linings
    - name: Nitrates in Osier Vale wells
      about: nitrates in Osier Vale wells
      facts:
        - 17 of 60 boreholes are over the limit
        - readings have risen for eight years running
        - three villages rely on tankers
      plan: draw protection zones around the boreholes
      remedy: clean-water contracts with farmers
    - name: Pellstow desalination plant
      about: the Pellstow desalination plant
      facts:
        - the plant has run on only 40 days since opening
        - the project cost 310 million crowns
        - the filters clog within six weeks
      plan: rebuild the intake
      remedy: self-cleaning membranes
    - name: Weak water pressure in Wendlecote
      about: weak water pressure in Wendlecote
      facts:
        - top-floor taps run dry on most mornings
        - the town has grown 38% on the same pumps
        - complaints passed 1,500 this year
      plan: build a new water tower
      remedy: booster pumps leased by the block
    - name: Summer hosepipe ban
      about: the summer hosepipe ban
      facts:
        - the ban covers 1.2 million homes
        - restrictions have returned in four of the last five years
        - demand fell only 3% last time
      plan: hand out free water butts
      remedy: seasonal pricing and soil sensors

- sector: Rivers and floods
  agency: the Rivers Conservancy
  firm: Weirstone Engineering
  people: riverside residents
  topics:
    - name: Sellowby flood wall
      about: the Sellowby flood wall
      facts:
        - the high street has flooded three times in a decade
        - the last crest came within 12 cm of the top
        - roughly 850 homes cannot get flood insurance
      plan: raise the wall by a metre
      remedy: flood meadows rented from farmers
    - name: Sewage spills in the River Ennow
      about: sewage spills in the River Ennow
      facts:
        - overflows ran for 4,100 hours last year
        - two bathing spots have lost their rating
        - just 8 mm of rain can trigger a spill
      plan: dig a storm tank under the quays
      remedy: reed-bed treatment paid by results
    - name: Marl Fens pumping stations
      about: the Marl Fens pumping stations
      facts:
        - nine of the 24 pumps are out of service
        - farmland stood under water for 19 days last winter
        - spare parts take 20 weeks to arrive
      plan: electrify every station
      remedy: drainage run by the landowners themselves
    - name: Cracks in the Orrel Dam
      about: cracks in the Orrel Dam
      facts:
        - surveyors have mapped 37 hairline cracks
        - seepage is up 9% on last year
        - the lake has been lowered four metres as a precaution
      plan: grout the whole face
      remedy: self-healing concrete
    - name: Toxic algae on Harrowmere
      about: toxic algae on Harrowmere
      facts:
        - the lake was closed to swimmers for 52 days
        - phosphate levels are twice the target
        - boat hire takings fell by a third
      plan: upgrade the lakeside sewage works
      remedy: algae harvesters that make fertiliser
    - name: Cliff erosion at Pellstow
      about: cliff erosion at Pellstow
      facts:
        - the edge is retreating 1.8 metres a year
        - 64 houses stand within 30 metres of the drop
        - the coast path has been moved five times
      plan: extend the rock armour
      remedy: printed reefs that break the waves
    - name: Weirs blocking the Ennow salmon run
      about: the weirs blocking the Ennow salmon run
      facts:
        - only 600 salmon reached the headwaters last year
        - the fish face 14 barriers on the way up
        - numbers are down 70% in a generation
      plan: build fish passes at every weir
      remedy: fish lifts funded by angling permits

- sector: Hospitals
  agency: the Hospitals Executive
  firm: Quillbridge Medical
  people: patients
  topics:
    - name: Wait for hip surgery
      about: the wait for hip surgery
      facts:
        - the typical wait is 47 weeks
        - more than 21,000 people are on the list
        - one operation in eight is cancelled on the day
      plan: open theatres at weekends
      remedy: fixed-price specialist clinics
    - name: Ambulance queues at Corvenham General
      about: ambulance queues at Corvenham General
      facts:
        - crews wait 55 minutes to hand over a patient
        - as many as 16 vehicles have queued at once
        - the wards are 98% full
      plan: add a 40-bed assessment ward
      remedy: software that predicts free beds
    - name: Night nurse shortage
      about: the night nurse shortage
      facts:
        - one night shift in six goes unfilled
        - temporary cover cost 90 million crowns last year
        - about 1,100 nurses left in 12 months
      plan: raise the night allowance
      remedy: an open market in shift swaps
    - name: Brackhaven maternity unit
      about: the Brackhaven maternity unit
      facts:
        - the unit closed on 73 nights last year
        - the next labour ward is 80 minutes away
        - five of the 14 midwife posts are vacant
      plan: rotate staff in from the capital
      remedy: midwife-owned birth centres
    - name: Backlog of unread scans
      about: the backlog of unread scans
      facts:
        - nearly 34,000 scans are waiting for a report
        - results take 26 days on average
        - a fifth of radiologists are close to retirement
      plan: set up a national reading centre
      remedy: automated first reads
    - name: Crumbling roof at Aldmouth Infirmary
      about: the crumbling roof at Aldmouth Infirmary
      facts:
        - steel props hold up 11 wards
        - rain closed two theatres in March
        - the repair estimate has reached 140 million crowns
      plan: rebuild the east wing
      remedy: leased modular wards
    - name: Falling blood donations
      about: falling blood donations
      facts:
        - stocks of one blood group are down to three days
        - donors under 30 have halved in a decade
        - 45 village sessions were dropped last year
      plan: put 12 more donor vans on the road
      remedy: same-day booking with donor rewards

- sector: Everyday health
  agency: the Health Directorate
  firm: Pellam Diagnostics
  people: patients
  topics:
    - name: Rural dentist shortage
      about: the rural dentist shortage
      facts:
        - four practices in five are closed to new patients
        - some families travel 90 km for a filling
        - the uplands have one dentist for 6,000 people
      plan: offer dentists a settling-in grant
      remedy: walk-in clinics run by hygienists
    - name: Morning scramble for doctors' appointments
      about: the morning scramble for doctors' appointments
      facts:
        - most surgeries are fully booked by 8.20
        - callers spend 34 minutes on hold
        - one booked slot in 14 is missed
      plan: fund a national booking line
      remedy: video consultations on demand
    - name: Antibiotic shortages
      about: antibiotic shortages
      facts:
        - pharmacies report gaps in 23 common medicines
        - a single factory makes 70% of the supply
        - wholesale prices have doubled since autumn
      plan: build a six-month stockpile
      remedy: small automated drug plants
    - name: Slow flu jab rollout
      about: the slow flu jab rollout
      facts:
        - just 54% of pensioners have had the jab
        - deliveries arrived three weeks late
        - one batch in 30 spoiled in transit
      plan: open evening clinics in town halls
      remedy: vaccine patches sent by post
    - name: Therapy waiting lists
      about: therapy waiting lists
      facts:
        - a first session takes 19 weeks to arrange
        - referrals are up 45% in five years
        - a third of people drop out while waiting
      plan: hire 800 more counsellors
      remedy: vouchers for independent therapists
    - name: Village pharmacy closures
      about: village pharmacy closures
      facts:
        - some 130 chemists have shut in three years
        - the dispensing fee has been frozen for a decade
        - one village in four is now 15 km from a counter
      plan: pay a rural retainer
      remedy: round-the-clock prescription lockers
    - name: Tick bites in Thrale Forest
      about: tick bites in Thrale Forest
      facts:
        - clinics treated 2,300 bites last summer
        - the tick season is five weeks longer than it was
        - lab results take 18 days
      plan: post wardens and warnings on the trails
      remedy: ten-minute home test kits

- sector: Care
  agency: the Care Board
  firm: Hearthwick Care
  people: families
  topics:
    - name: Care home fees
      about: care home fees
      facts:
        - a place now costs 1,300 crowns a week
        - fees have risen 29% in three years
        - about 60 homes closed last year
      plan: limit yearly increases
      remedy: small shared houses with live-in staff
    - name: Rushed home care visits
      about: rushed home care visits
      facts:
        - a third of visits last under 15 minutes
        - staff spend two hours a day on the road
        - yearly staff turnover is 36%
      plan: require half-hour visits
      remedy: self-managed neighbourhood teams
    - name: Nursery places in Wendlecote
      about: nursery places in Wendlecote
      facts:
        - there are three toddlers for every place
        - parents join the list 16 months ahead
        - fees take 31% of a typical wage
      plan: license six new nurseries
      remedy: workplace crèches and childminder networks
    - name: Shortage of foster families
      about: the shortage of foster families
      facts:
        - the country needs 1,400 more foster homes
        - approval takes 11 months
        - applications have fallen by a fifth
      plan: raise the fostering allowance
      remedy: independent matching services
    - name: Wheelchair repair delays
      about: wheelchair repair delays
      facts:
        - a simple repair takes 38 days
        - one depot serves the entire north
        - only 200 loan chairs are available
      plan: impose a five-day deadline
      remedy: parts printed at local bike shops
    - name: End of Sellowby's hot meals service
      about: the end of Sellowby's hot meals service
      facts:
        - 620 pensioners stand to lose a daily meal
        - the cost of a meal has risen 44%
        - the kitchen's lease ends in June
      plan: move the cooking to school kitchens
      remedy: deliveries from local pubs and cafés
    - name: Hospice funding
      about: hospice funding
      facts:
        - donations cover only 58% of costs
        - 90 beds are closed for lack of money
        - charity shop income fell 12% last year
      plan: offer five-year grants
      remedy: endowments built on community bonds

- sector: Railways
  agency: the Rail Authority
  firm: Kestrel Pass Trains
  people: passengers
  topics:
    - name: Late trains on the Corvenham line
      about: late trains on the Corvenham line
      facts:
        - just 64% of trains arrive on time
        - signal faults caused 900 delays last year
        - the journey is eight minutes slower than 30 years ago
      plan: replace the signalling
      remedy: rival operators on the same track
    - name: Kestrel Pass rail tunnel
      about: the Kestrel Pass rail tunnel
      facts:
        - digging is 26 months behind schedule
        - the budget has grown to 2.1 billion crowns
        - only 7 of the 12 km have been bored
      plan: bring in a second boring machine
      remedy: fixed-price tunnelling contracts
    - name: Loss-making Brackhaven sleeper train
      about: the loss-making Brackhaven sleeper train
      facts:
        - the service loses 85 crowns a passenger
        - the carriages are 41 years old
        - one departure in nine is cancelled
      plan: order new carriages
      remedy: privately run pod sleepers
    - name: Confusing rail fares
      about: confusing rail fares
      facts:
        - one route has 27 different ticket prices
        - fares rose 7% in January
        - a fifth of travellers pay more than they need to
      plan: bring in a single fare table
      remedy: apps that find the cheapest split ticket
    - name: Stations without step-free access
      about: stations without step-free access
      facts:
        - around 140 stations can be reached only by stairs
        - lifts broke down 1,800 times last year
        - ramps must be booked 24 hours ahead
      plan: fit 20 lifts a year
      remedy: lifts paid for by station shops
    - name: Level crossings in the Marl Fens
      about: level crossings in the Marl Fens
      facts:
        - drivers had 48 near misses last year
        - roughly 30 crossings have no barrier
        - one gate is shut for 25 minutes in every hour
      plan: replace the worst five with bridges
      remedy: low-cost radar warning lights
    - name: Rail freight bottleneck at Dunmarrow
      about: the rail freight bottleneck at Dunmarrow
      facts:
        - goods trains wait three hours for a slot
        - the junction has just one track
        - the overflow puts 500 lorries a day on the road
      plan: double the track
      remedy: auctions for overnight train paths

- sector: Roads
  agency: the Highways Office
  firm: Tarmere Surfacing
  people: drivers
  topics:
    - name: Potholes on country roads
      about: potholes on country roads
      facts:
        - more than 190,000 potholes were reported last year
        - a typical lane is resurfaced once in 70 years
        - claims for damaged wheels have doubled
      plan: fund a three-year resurfacing drive
      remedy: robot patchers paid by the repair
    - name: Ennow Bridge weight limit
      about: the Ennow Bridge weight limit
      facts:
        - lorries face a 42 km detour
        - rust has weakened 8% of the cable strands
        - the bridge carries twice the traffic it was built for
      plan: replace the main cables
      remedy: a toll-funded second crossing
    - name: Jams on the Aldmouth ring road
      about: jams on the Aldmouth ring road
      facts:
        - rush-hour traffic averages 17 km an hour
        - commuters lose 96 hours a year
        - traffic has grown 21% in a decade
      plan: rebuild the three worst junctions
      remedy: tolls that vary with the traffic
    - name: Broken car chargers
      about: broken car chargers
      facts:
        - one public charger in five is out of order
        - there are 44 electric cars for every plug
        - the longest gap between chargers is 130 km
      plan: fine operators for downtime
      remedy: driveway chargers for hire
    - name: Driving test backlog
      about: the driving test backlog
      facts:
        - learners wait 24 weeks for a test
        - nearly 180 examiner posts are empty
        - resold slots fetch four times the fee
      plan: recall retired examiners
      remedy: licensed independent test centres
    - name: Snow closures at Kestrel Pass
      about: snow closures at Kestrel Pass
      facts:
        - the road was shut for 33 days last winter
        - only four ploughs cover the route
        - each closed day costs hauliers 200,000 crowns
      plan: build two snow galleries
      remedy: clearing contracts paid by the open hour
    - name: Sellowby bypass
      about: the Sellowby bypass
      facts:
        - some 1,900 lorries a day use the high street
        - the route has been redrawn six times
        - the estimate now stands at 120 million crowns
      plan: start on the northern section
      remedy: a link road financed by developers

- sector: Local transport
  agency: the Transit Agency
  firm: Wendle Mobility
  people: commuters
  topics:
    - name: Cuts to village buses
      about: cuts to village buses
      facts:
        - 85 routes have gone in five years
        - a third of villages have no evening service
        - the average bus carries six people
      plan: guarantee a bus every two hours
      remedy: minibuses booked on demand
    - name: Aldmouth tram extension
      about: the Aldmouth tram extension
      facts:
        - the work is 19 months late
        - each kilometre has cost 52 million crowns
        - diggers have hit 300 unmapped pipes
      plan: open the line in stages
      remedy: trackless trams
    - name: Abandoned hire scooters
      about: abandoned hire scooters
      facts:
        - wardens moved 7,000 scooters off pavements last year
        - divers pulled 140 scooters out of the river
        - complaints have tripled in two years
      plan: paint compulsory parking bays
      remedy: ride credits for tidy parking
    - name: Gaps in Quillbridge's cycle lanes
      about: gaps in Quillbridge's cycle lanes
      facts:
        - the network breaks off in 29 places
        - cycling injuries are up by a quarter
        - only 2 km of lane were added last year
      plan: join up the main routes
      remedy: bolt-down kerbs sponsored by employers
    - name: Late-night taxi shortage
      about: the late-night taxi shortage
      facts:
        - the wait after midnight averages 50 minutes
        - licence numbers have been frozen for 12 years
        - a third of cabbies have given up night work
      plan: run marshalled night ranks
      remedy: open entry for shared rides
    - name: Parking in Corvenham city centre
      about: parking in Corvenham city centre
      facts:
        - motorists circle for 13 minutes to find a space
        - permits outnumber bays by three to two
        - two multi-storeys have closed for repairs
      plan: build a park-and-ride
      remedy: office parking bays let by the hour
    - name: Glitchy national travel card
      about: the glitchy national travel card
      facts:
        - about 52,000 journeys were charged twice
        - refunds take six weeks
        - the readers fail on one tap in 25
      plan: replace every card reader
      remedy: ticketing opened to any payment app

- sector: Ports and shipping
  agency: the Ports Authority
  firm: Vessel Bay Marine
  people: coastal communities
  topics:
    - name: Harbour dredging at Vessel Bay
      about: harbour dredging at Vessel Bay
      facts:
        - the channel has lost two metres of depth
        - 70 ships were turned away last year
        - the only dredger is 44 years old
      plan: commission a second dredger
      remedy: bricks made from harbour silt
    - name: Cancelled Skerrin ferries
      about: cancelled Skerrin ferries
      facts:
        - one sailing in seven was cancelled last year
        - the relief boat is 39 years old
        - island shops ran out of bread on 12 days
      plan: order two new ferries
      remedy: fast catamarans run by rival operators
    - name: Container pile-up at Aldmouth docks
      about: the container pile-up at Aldmouth docks
      facts:
        - boxes sit on the quay for nine days
        - the yard is 96% full
        - lorries queue four hours at the gate
      plan: open an inland depot
      remedy: automated cranes and priced gate slots
    - name: Cruise ship fumes in Pellstow
      about: cruise ship fumes in Pellstow
      facts:
        - around 120 liners called last season
        - ships run their engines for ten hours at the berth
        - soot readings triple on docking days
      plan: install shore power
      remedy: battery barges hired by the hour
    - name: Upkeep of remote lighthouses
      about: the upkeep of remote lighthouses
      facts:
        - 11 of the 38 towers need urgent repair
        - each helicopter visit costs 9,000 crowns
        - the light dues have not changed in 15 years
      plan: restore two towers a year
      remedy: holiday lets in the keepers' cottages
    - name: Shortage of harbour pilots
      about: the shortage of harbour pilots
      facts:
        - just 31 pilots cover the whole coast
        - training takes six years
        - tankers wait 14 hours at anchor
      plan: double the cadet intake
      remedy: remote pilotage from the shore
    - name: Derelict boats in the Ennow estuary
      about: derelict boats in the Ennow estuary
      facts:
        - roughly 260 hulls lie abandoned on the mud
        - removal costs 7,000 crowns a boat
        - only one owner in five can be traced
      plan: start a compulsory boat register
      remedy: salvage rights for fibreglass recyclers

- sector: Aviation
  agency: the Aviation Office
  firm: Skerrin Aero
  people: travellers
  topics:
    - name: Night flights over Wendlecote
      about: night flights over Wendlecote
      facts:
        - 28 planes pass over between midnight and six
        - noise complaints have risen 60%
        - about 15,000 homes lie under the flight path
      plan: rotate the approach routes
      remedy: landing fees that reward quiet aircraft
    - name: Security queues at Aldmouth Airport
      about: security queues at Aldmouth Airport
      facts:
        - the peak wait reached 95 minutes in July
        - only 9 of the 16 lanes are staffed
        - about 4,000 people missed flights last summer
      plan: recruit 300 more screeners
      remedy: walk-through scanners
    - name: Skerrin air link
      about: the Skerrin air link
      facts:
        - the only plane has 19 seats
        - a return fare costs 380 crowns
        - fog and faults grounded 110 flights last year
      plan: underwrite a daily service
      remedy: small electric seaplanes
    - name: Outages in air traffic control
      about: outages in air traffic control
      facts:
        - the system has crashed three times this year
        - the core software is 27 years old
        - the last failure delayed 600 flights
      plan: build a backup control room
      remedy: competing digital towers
    - name: Stray drones near runways
      about: stray drones near runways
      facts:
        - pilots reported 88 sightings last year
        - one incident closed a runway for five hours
        - only 40% of drones are registered
      plan: widen the no-fly zones
      remedy: automatic geofencing backed by insurers
    - name: Lost luggage at Corvenham Airport
      about: lost luggage at Corvenham Airport
      facts:
        - 14 bags in every thousand go astray
        - the sorting belt jams twice a day
        - a missing case takes six days to come home
      plan: rebuild the baggage hall
      remedy: live tracking tags
    - name: Empty terminal at Tarnwick airfield
      about: the empty terminal at Tarnwick airfield
      facts:
        - the building handles four flights a week
        - upkeep costs 3 million crowns a year
        - traffic is a tenth of the forecast
      plan: base the air ambulance there
      remedy: hangar leases for cargo start-ups

- sector: Crops
  agency: the Farming Ministry
  firm: Osier Agritech
  people: growers
  topics:
    - name: Potato blight in Osier Vale
      about: potato blight in Osier Vale
      facts:
        - a fifth of the crop has been lost
        - the new strain resists two common sprays
        - more than 340 farms have reported cases
      plan: distribute certified seed
      remedy: blight-proof varieties
    - name: Fruit picker shortage
      about: the fruit picker shortage
      facts:
        - about 8,000 tonnes of fruit rotted last season
        - orchards filled only 70% of their jobs
        - a seasonal permit takes 13 weeks
      plan: issue 5,000 more permits
      remedy: soft-fingered picking robots
    - name: Price of fertiliser
      about: the price of fertiliser
      facts:
        - a tonne costs twice what it did three years ago
        - the country imports 85% of its supply
        - spreading is down 16% this spring
      plan: offer a rebate at planting time
      remedy: microbes that fix nitrogen in the field
    - name: Topsoil loss in the Marl Fens
      about: topsoil loss in the Marl Fens
      facts:
        - the peat is thinning by 2 cm a year
        - dust storms closed roads six times last spring
        - carrot yields have slipped 11%
      plan: require winter cover crops
      remedy: soil carbon credits
    - name: Honeybee colony losses
      about: honeybee colony losses
      facts:
        - keepers lost 32% of their hives over winter
        - mites were found in four apiaries out of five
        - hiring a hive for pollination costs double what it did
      plan: pay for wildflower margins
      remedy: sensor hives and mite-resistant queens
    - name: Late farm support payments
      about: late farm support payments
      facts:
        - nearly 6,500 farms are still waiting for last year's money
        - the claim form runs to 48 pages
        - mapping errors affect one claim in six
      plan: pay half of each claim in advance
      remedy: instant advances based on satellite checks
    - name: Grain silo shortage at Sellowby
      about: the grain silo shortage at Sellowby
      facts:
        - storage falls 90,000 tonnes short
        - damp spoiled 6% of the barley
        - trailers queued for 11 hours at harvest
      plan: build a public grain store
      remedy: sealed field bags and forward contracts

- sector: Livestock
  agency: the Animal Health Service
  firm: Byrewell Labs
  people: farmers
  topics:
    - name: Bird flu in poultry sheds
      about: bird flu in poultry sheds
      facts:
        - 19 farms have had outbreaks since autumn
        - egg output is down 14%
        - free-range flocks have been indoors for 20 weeks
      plan: vaccinate breeding flocks
      remedy: air sensors that catch infection early
    - name: Shortage of farm vets
      about: the shortage of farm vets
      facts:
        - one rural post in four is vacant
        - a night call-out can take three hours
        - only 35 graduates chose farm work last year
      plan: write off student loans for rural vets
      remedy: remote diagnosis through smart collars
    - name: Closure of small abattoirs
      about: the closure of small abattoirs
      facts:
        - only 22 are left, down from 70
        - lambs now travel 160 km on average
        - inspection fees have risen by half
      plan: waive fees for the smallest plants
      remedy: mobile units that visit the farm
    - name: Collapse in wool prices
      about: the collapse in wool prices
      facts:
        - a fleece fetches less than a third of the cost of shearing
        - some 4,000 tonnes sit unsold
        - the last big mill closed two years ago
      plan: buy up the surplus clip
      remedy: loft insulation made from fleeces
    - name: Dairy herd closures
      about: dairy herd closures
      facts:
        - about 210 herds were sold last year
        - milk sells for 9% less than it costs to produce
        - three processors buy 88% of the supply
      plan: enforce fair milk contracts
      remedy: farm-gate vending machines
    - name: Wolves on the Orrel pastures
      about: wolves on the Orrel pastures
      facts:
        - shepherds lost 430 sheep last year
        - attacks on flocks have doubled in three years
        - compensation takes ten months
      plan: fund fences and guard dogs
      remedy: wolf-watching tours that pay the shepherds
    - name: Slurry smells around Sellowby
      about: slurry smells around Sellowby
      facts:
        - residents logged 2,100 complaints last summer
        - pig numbers have doubled in eight years
        - only a third of the lagoons are covered
      plan: order covers for every lagoon
      remedy: digesters that turn muck into gas

- sector: Fisheries
  agency: the Fisheries Council
  firm: Brackhaven Seaworks
  people: fishing families
  topics:
    - name: Herring quota
      about: the herring quota
      facts:
        - the allowed catch has been cut by 30%
        - the stock is at a 15-year low
        - the fleet used up its share by August
      plan: pay boats to rest during spawning
      remedy: tradable catch shares
    - name: Sea lice at Skerrin salmon farms
      about: sea lice at Skerrin salmon farms
      facts:
        - lice counts are three times the limit
        - the farms lost 900,000 fish last year
        - two treatments have stopped working
      plan: order a fallow year
      remedy: closed tanks on land
    - name: Lost nets off Brackhaven
      about: lost nets off Brackhaven
      facts:
        - divers recovered 46 tonnes of gear last year
        - old nets trap about 90 tonnes of fish a year
        - fouled propellers caused 27 rescues
      plan: send out a yearly clean-up ship
      remedy: biodegradable twine
    - name: Closed oyster beds at Pellstow
      about: the closed oyster beds at Pellstow
      facts:
        - harvesting has been banned for 17 weeks
        - 24 growers have no income
        - each water test takes five days
      plan: test the water daily
      remedy: rapid purification tanks
    - name: Decline of Brackhaven fish market
      about: the decline of Brackhaven fish market
      facts:
        - landings have fallen 40% in a decade
        - only 12 buyers still attend the auction
        - the ice plant broke down nine times last year
      plan: refit the market hall
      remedy: online auctions from the deck
    - name: Spread of spiny crabs
      about: the spread of spiny crabs
      facts:
        - the invaders have moved 200 km in five years
        - lobster catches are down by a quarter
        - the crabs now fill one lobster pot in three
      plan: pay a bounty on every crate
      remedy: a luxury export trade in crab meat
    - name: Ageing trawler fleet
      about: the ageing trawler fleet
      facts:
        - the average boat is 37 years old
        - fuel eats 45% of earnings
        - only three new boats were launched last year
      plan: offer scrappage grants
      remedy: leased hybrid engines

- sector: Forests and wildlife
  agency: the Forest Service
  firm: Thrale Timberworks
  people: rural communities
  topics:
    - name: Bark beetle in Thrale Forest
      about: bark beetle in Thrale Forest
      facts:
        - 12,000 hectares of spruce are infested
        - the beetles now breed three times a summer
        - timber prices have dropped by a third
      plan: fell a buffer strip
      remedy: drones that spot sick trees early
    - name: Wildfires on Tarnwick Moor
      about: wildfires on Tarnwick Moor
      facts:
        - fires burned 2,800 hectares last summer
        - the nearest water bomber is four hours away
        - the dry season has grown by three weeks
      plan: cut 50 km of firebreaks
      remedy: smoke cameras funded by insurers
    - name: Booming deer population
      about: the booming deer population
      facts:
        - numbers have doubled in 20 years
        - deer eat 60% of new saplings
        - there were 5,200 road collisions last year
      plan: hire more rangers
      remedy: a proper market for wild venison
    - name: Missed tree-planting targets
      about: missed tree-planting targets
      facts:
        - only 41% of the promised trees are in the ground
        - nurseries are 9 million seedlings short
        - a planting permit takes 15 months
      plan: open two state nurseries
      remedy: seed-dropping drones
    - name: Shrinking Skerrin puffin colony
      about: the shrinking Skerrin puffin colony
      facts:
        - the colony is down to 3,100 pairs
        - rats have reached four of the six islets
        - just one chick in three fledged last year
      plan: clear the islets of rats
      remedy: self-resetting traps paid for by boat tours
    - name: Beaver dams in Osier Vale
      about: beaver dams in Osier Vale
      facts:
        - the valley now has 75 dams
        - around 300 hectares of pasture are waterlogged
        - beaver numbers are growing 20% a year
      plan: move the most troublesome beavers
      remedy: wetland credits for landowners
    - name: Timber theft from ancient woods
      about: timber theft from ancient woods
      facts:
        - thieves took 640 old oaks last year
        - a single trunk can fetch 8,000 crowns
        - just four theft cases reached court
      plan: gate the forest tracks
      remedy: DNA tagging for sawmills

- sector: Housing
  agency: the Housing Agency
  firm: Wendle Modular
  people: households
  topics:
    - name: Soaring rents in Aldmouth
      about: soaring rents in Aldmouth
      facts:
        - rents have climbed 34% in four years
        - each vacant flat draws 45 applicants
        - tenants spend 43% of their pay on rent
      plan: limit rises within a tenancy
      remedy: rooftop flats on existing blocks
    - name: Damp in Corvenham's tower blocks
      about: damp in Corvenham's tower blocks
      facts:
        - mould affects one flat in four
        - a repair visit takes 12 weeks
        - the ventilation is 50 years old
      plan: refit all 18 towers
      remedy: humidity sensors and tenant-chosen contractors
    - name: Holiday lets in Pellstow
      about: holiday lets in Pellstow
      facts:
        - one home in five is let to visitors
        - only nine long-term rentals were listed in May
        - the primary school has lost 60 pupils
      plan: license short stays
      remedy: factory-built homes for local workers
    - name: Empty homes in Dunmarrow
      about: empty homes in Dunmarrow
      facts:
        - roughly 2,700 houses stand empty
        - a third have been vacant for over five years
        - the owners of 400 houses cannot be traced
      plan: buy and restore the worst streets
      remedy: one-crown auctions for self-builders
    - name: Student room shortage in Quillbridge
      about: the student room shortage in Quillbridge
      facts:
        - the town is 3,000 beds short
        - some first-years commute 70 km
        - room rents rose 15% this year
      plan: build two new halls
      remedy: spare-room matching apps
    - name: Defects in Wendlecote's new homes
      about: defects in Wendlecote's new homes
      facts:
        - buyers report 31 faults a house on average
        - more than 200 roofs leaked in their first winter
        - one inspector covers 14 sites
      plan: inspect every home before sale
      remedy: insurer-backed ratings for builders
    - name: Social housing waiting list
      about: the social housing waiting list
      facts:
        - nearly 96,000 families are on the list
        - the wait for three bedrooms is seven years
        - only 2,200 homes were finished last year
      plan: build 8,000 homes a year
      remedy: office-to-flat conversions

- sector: Planning and land
  agency: the Planning Office
  firm: Ennow Land Partners
  people: residents
  topics:
    - name: Slow building permits
      about: slow building permits
      facts:
        - a decision takes 38 weeks on average
        - a typical application needs 22 reports
        - one planning post in five is vacant
      plan: hire 250 more planners
      remedy: instant approval for standard designs
    - name: Corvenham gasworks site
      about: the Corvenham gasworks site
      facts:
        - the 30-hectare site has been derelict for 19 years
        - the clean-up is priced at 65 million crowns
        - three masterplans have been dropped
      plan: clean the soil at public expense
      remedy: tar-eating bacteria and a land auction
    - name: Land registry backlog
      about: the land registry backlog
      facts:
        - some 160,000 transfers are waiting to be recorded
        - a third of deeds exist only on paper
        - one sale in ten collapses during the wait
      plan: scan the entire archive
      remedy: digital titles backed by insurers
    - name: Pressure on Aldmouth's green belt
      about: the pressure on Aldmouth's green belt
      facts:
        - developers have applied for 11,000 homes
        - the boundary has not moved in 60 years
        - a seventh of the belt is scrapyards and car parks
      plan: review the boundary field by field
      remedy: tradable development rights
    - name: Sinkholes in Tarnwick
      about: sinkholes in Tarnwick
      facts:
        - nine holes have opened in two years
        - about 80 km of old workings are unmapped
        - house prices on two streets have halved
      plan: fill the shallowest tunnels
      remedy: satellite ground monitoring
    - name: Stalled Vessel Bay waterfront
      about: the stalled Vessel Bay waterfront
      facts:
        - work stopped 16 months ago
        - only two of nine blocks are finished
        - 380 buyers have paid deposits
      plan: take over the site
      remedy: plot auctions for small builders
    - name: Allotment waiting list
      about: the allotment waiting list
      facts:
        - the wait for a plot is six years
        - around 40 sites have been built over
        - one plot in eight lies untended
      plan: reserve plots in every new estate
      remedy: a rental market in unused gardens

- sector: Schools
  agency: the Schools Department
  firm: Quillslate Learning
  people: parents
  topics:
    - name: Maths teacher shortage
      about: the maths teacher shortage
      facts:
        - one lesson in five is taught by a non-specialist
        - training courses filled 55% of their places
        - a third of recruits leave within five years
      plan: pay a retention bonus
      remedy: market pay for scarce subjects
    - name: Cost of school dinners
      about: the cost of school dinners
      facts:
        - a meal has gone up 26% in two years
        - take-up has fallen to 48%
        - kitchens throw away a fifth of what they cook
      plan: freeze the price
      remedy: pre-ordered meals from local caterers
    - name: Village school closures
      about: village school closures
      facts:
        - 34 schools have fewer than 20 pupils
        - nine schools closed last summer
        - some children ride the bus for 70 minutes
      plan: let small schools share a head
      remedy: parent-run microschools
    - name: Exam marking errors
      about: exam marking errors
      facts:
        - roughly 11,000 grades were changed on appeal
        - markers get four minutes a script
        - a re-mark takes seven weeks
      plan: have every essay marked twice
      remedy: software that flags odd marks
    - name: Phones in classrooms
      about: phones in classrooms
      facts:
        - teachers say they lose 40 minutes a day
        - nine pupils in ten carry a phone by age 12
        - only a third of schools have a written rule
      plan: issue a national code
      remedy: lockable pouches and lesson-mode apps
    - name: Falling reading scores
      about: falling reading scores
      facts:
        - a quarter of ten-year-olds read below their age
        - scores have slipped for five years running
        - one primary in six has no library
      plan: put a reading coach in every primary
      remedy: tutoring apps that listen to children read
    - name: Persistent school absence
      about: persistent school absence
      facts:
        - one pupil in five misses a day a fortnight
        - absence has doubled in six years
        - Friday attendance is down to 86%
      plan: hire 400 attendance mentors
      remedy: flexible timetables and text nudges

- sector: Colleges and research
  agency: the Colleges Council
  firm: Quillbridge Ventures
  people: students
  topics:
    - name: Quillbridge University deficit
      about: the Quillbridge University deficit
      facts:
        - the shortfall has reached 48 million crowns
        - overseas enrolment is down 23%
        - six departments are under review
      plan: offer a recovery loan
      remedy: two-year degrees and spin-out income
    - name: Drop in apprenticeships
      about: the drop in apprenticeships
      facts:
        - starts have fallen 35% in five years
        - only half of apprentices finish
        - employers face 17 separate forms
      plan: cover first-year wages
      remedy: trade academies run by employers
    - name: Student loan interest
      about: student loan interest
      facts:
        - the rate has reached 7.4%
        - the typical graduate owes 38,000 crowns
        - two balances in three are still growing
      plan: tie the rate to inflation
      remedy: income-share agreements
    - name: Research grant lottery
      about: the research grant lottery
      facts:
        - just 12% of applications succeed
        - a bid takes 40 working days to write
        - decisions take 11 months
      plan: fund labs for seven years at a time
      remedy: cash prizes for solved problems
    - name: Light pollution at Orrel Observatory
      about: light pollution at Orrel Observatory
      facts:
        - the night sky is 30% brighter than a decade ago
        - the telescope loses 50 nights a year
        - a new depot has 400 floodlights
      plan: negotiate a dark-sky zone
      remedy: motion-sensing amber lamps
    - name: Vanishing evening classes
      about: vanishing evening classes
      facts:
        - adult enrolment has halved in 12 years
        - 45 centres now shut at five
        - course fees have tripled
      plan: give every adult a learning allowance
      remedy: pay-as-you-go online courses
    - name: Essay mills
      about: essay mills
      facts:
        - more than 3,600 cases were caught last year
        - a bought essay costs as little as 60 crowns
        - each misconduct hearing takes four months
      plan: bring back oral exams
      remedy: writing tools that record every draft

- sector: Telecoms
  agency: the Communications Office
  firm: Orrel Telecom
  people: customers
  topics:
    - name: Slow broadband in the uplands
      about: slow broadband in the uplands
      facts:
        - nearly 70,000 homes get under 5 megabits
        - the fibre rollout is three years late
        - connecting one farm can cost 12,000 crowns
      plan: subsidise the last stretch of fibre
      remedy: low-orbit satellite dishes
    - name: Mobile dead zones on the coast road
      about: mobile dead zones on the coast road
      facts:
        - there is no signal for 46 km
        - a new mast takes two years to approve
        - one breakdown call in five fails to connect
      plan: make the networks share masts
      remedy: small transmitters on farm roofs
    - name: Landline switch-off
      about: the landline switch-off
      facts:
        - some 300,000 homes still rely on copper
        - about 40,000 care alarms need replacing
        - the new phones last one hour in a power cut
      plan: supply free backup batteries
      remedy: alarms that roam across mobile networks
    - name: Flood of scam calls
      about: the flood of scam calls
      facts:
        - the average person gets nine bogus calls a month
        - losses reached 75 million crowns last year
        - four such calls in five fake a local number
      plan: block spoofed numbers at the exchange
      remedy: call-screening assistants
    - name: Mid-contract phone price rises
      about: mid-contract phone price rises
      facts:
        - bills went up 11% in April
        - leaving early costs 240 crowns on average
        - three networks hold 94% of the market
      plan: require fixed prices in every contract
      remedy: one-tap switching between networks
    - name: Delayed airwaves auction
      about: the delayed airwaves auction
      facts:
        - the sale has been put off three times
        - the band has lain unused for four years
        - city data speeds have dropped 18%
      plan: allocate the band by spring
      remedy: free trade in frequencies
    - name: Mount Orrel transmitter fault
      about: the Mount Orrel transmitter fault
      facts:
        - about 110,000 homes have patchy television
        - the mast is 56 years old
        - the temporary aerial runs at a third of full power
      plan: put up a new mast
      remedy: cheap streaming boxes

- sector: Computing and data
  agency: the Digital Service
  firm: Aldmouth Codeworks
  people: members of the public
  topics:
    - name: National login outages
      about: the national login outages
      facts:
        - the service went down 14 times last year
        - 60 public websites depend on one login
        - the longest outage lasted two days
      plan: add a second data centre
      remedy: a choice of certified identity apps
    - name: Ransomware attack on Sellowby town hall
      about: the ransomware attack on Sellowby town hall
      facts:
        - staff worked on paper for seven weeks
        - recovery has cost 5 million crowns
        - the last good backup was nine months old
      plan: set up a national response team
      remedy: bug bounties and cyber insurance
    - name: Thirsty data centres in Wendlecote
      about: thirsty data centres in Wendlecote
      facts:
        - the sites use as much water as 20,000 homes
        - five more sites are seeking permission
        - only one site reports its consumption
      plan: make usage reports compulsory
      remedy: waterless immersion cooling
    - name: Leak of library members' records
      about: the leak of library members' records
      facts:
        - around 420,000 addresses were exposed
        - the gap went unnoticed for five months
        - members were told 40 days later
      plan: audit every public database
      remedy: personal data vaults
    - name: Tax office's ancient mainframe
      about: the tax office's ancient mainframe
      facts:
        - the system is 43 years old
        - only 12 people can still program the machine
        - upkeep costs 30 million crowns a year
      plan: move the records over in stages
      remedy: automated code translation
    - name: Errors by the benefits chatbot
      about: errors by the benefits chatbot
      facts:
        - one answer in seven was wrong in testing
        - 25,000 answers a day go unchecked
        - reaching a person takes 48 minutes
      plan: have staff check the bot's answers
      remedy: rival assistants paid for accuracy
    - name: Pensioners left offline
      about: pensioners left offline
      facts:
        - roughly 380,000 older people have never used the internet
        - more than 70 services are now online only
        - help desks open two mornings a week
      plan: keep a counter in every town
      remedy: voice assistants that work over the phone

- sector: Banking
  agency: the Reserve Bank
  firm: Ennow Pay
  people: bank customers
  topics:
    - name: Bank branch closures
      about: bank branch closures
      facts:
        - nearly 310 branches have shut in four years
        - 44 towns now have no bank at all
        - the average trip to a counter is 18 km
      plan: require shared banking hubs
      remedy: bank counters in grocers' shops
    - name: Rising mortgage rates
      about: rising mortgage rates
      facts:
        - the typical payment is up 290 crowns a month
        - some 200,000 fixed deals end this year
        - arrears have risen by a fifth
      plan: make lenders offer payment holidays
      remedy: portable 30-year fixed loans
    - name: Payday lending
      about: payday lending
      facts:
        - a typical loan costs 40% in fees
        - half of borrowers take another loan within a month
        - about 150,000 people took such a loan last year
      plan: cap the total charge
      remedy: apps that release wages as they are earned
    - name: Digital crown pilot
      about: the digital crown pilot
      facts:
        - only 9,000 people have opened a wallet
        - the trial has cost 55 million crowns
        - just 300 shops accept the currency
      plan: extend the trial to three more towns
      remedy: competing instant payment networks
    - name: Forged fifty-crown notes
      about: forged fifty-crown notes
      facts:
        - 26,000 fakes were seized last year
        - one shop in three now refuses the note
        - the design is 21 years old
      plan: issue a polymer note
      remedy: phone cameras that spot a fake
    - name: Small business credit squeeze
      about: the small business credit squeeze
      facts:
        - banks reject 46% of applications
        - a decision takes ten weeks
        - lending has fallen for seven quarters
      plan: guarantee the first slice of each loan
      remedy: peer-to-peer invoice finance
    - name: Miserly savings rates
      about: miserly savings rates
      facts:
        - the average account pays 0.8%
        - around 60 billion crowns earn nothing at all
        - only 4% of savers switched last year
      plan: make banks justify their rates
      remedy: accounts that chase the best rate automatically

- sector: Tax
  agency: the Revenue Office
  firm: Ledgerlark
  people: taxpayers
  topics:
    - name: Late tax refunds
      about: late tax refunds
      facts:
        - roughly 240,000 refunds are overdue
        - the average wait is 17 weeks
        - a third of helpline calls go unanswered
      plan: pay interest on every late refund
      remedy: real-time payroll software
    - name: Outdated property tax bands
      about: outdated property tax bands
      facts:
        - homes were last valued 33 years ago
        - four homes in ten are thought to be in the wrong band
        - appeals have risen 55%
      plan: revalue every home
      remedy: valuations drawn from live sale prices
    - name: Sugary drinks levy
      about: the sugary drinks levy
      facts:
        - the levy raises half of what was forecast
        - sugar sales have fallen just 4%
        - cross-border shopping trips are up by a fifth
      plan: widen the levy to milkshakes
      remedy: better-tasting sweeteners
    - name: Tobacco smuggling at Vessel Bay
      about: tobacco smuggling at Vessel Bay
      facts:
        - one packet in six is sold untaxed
        - the lost duty comes to 210 million crowns a year
        - only 2% of containers are scanned
      plan: install two more scanners
      remedy: tamper-proof digital seals
    - name: Quarterly returns for the self-employed
      about: quarterly returns for the self-employed
      facts:
        - filing takes 31 hours a year
        - more than 90,000 people were fined for lateness
        - the guidance runs to 212 pages
      plan: send out pre-filled forms
      remedy: bank accounts that work out the tax
    - name: Customs delays at the Kestrel Pass border
      about: customs delays at the Kestrel Pass border
      facts:
        - lorries wait six hours on average
        - each load needs 11 documents
        - the post has just three lanes
      plan: staff the post around the clock
      remedy: pre-clearance by licensed brokers
    - name: Business rates on high street shops
      about: business rates on high street shops
      facts:
        - one shop in six stands empty
        - rates now exceed rent on 30% of premises
        - an appeal takes two years
      plan: give small shops a rates holiday
      remedy: pop-up leases by the week

- sector: Work
  agency: the Labour Office
  firm: Corven Staffing
  people: workers
  topics:
    - name: Pay for delivery riders
      about: pay for delivery riders
      facts:
        - riders clear about 7 crowns an hour after costs
        - a third of each shift is unpaid waiting
        - nearly 45,000 riders have no sick pay
      plan: set a minimum fee for each drop
      remedy: rider-owned delivery apps
    - name: Youth unemployment in Dunmarrow
      about: youth unemployment in Dunmarrow
      facts:
        - one young person in four has no job
        - each vacancy draws 60 applicants
        - the town has one careers adviser
      plan: guarantee six-month placements
      remedy: coding and welding boot camps
    - name: Injuries in warehouses
      about: injuries in warehouses
      facts:
        - reported injuries are up 27%
        - pickers walk 19 km a shift
        - a site is inspected once in 12 years
      plan: double the number of inspections
      remedy: lifting robots and exoskeletons
    - name: Four-day week trial
      about: the four-day week trial
      facts:
        - a third of the 60 employers have dropped out
        - overtime costs rose 14% in care and retail
        - the evaluation is eight months late
      plan: extend the trial by a year
      remedy: deals struck workplace by workplace
    - name: Unpaid internships
      about: unpaid internships
      facts:
        - some 18,000 placements a year pay nothing
        - the average stint lasts four months
        - only six employers have been fined
      plan: require pay after four weeks
      remedy: marketplaces for short paid projects
    - name: Unrecognised foreign qualifications
      about: unrecognised foreign qualifications
      facts:
        - approval takes 14 months
        - about 2,000 trained engineers are in unskilled jobs
        - the fees add up to 3,100 crowns
      plan: open a fast-track desk
      remedy: one-day skills tests run by employers
    - name: Last-minute shift rotas
      about: last-minute shift rotas
      facts:
        - four shop staff in ten get under a week's notice
        - monthly pay can swing by 35%
        - one shift in 12 is cancelled on the day
      plan: require a fortnight's notice
      remedy: self-scheduling apps

- sector: Pensions and benefits
  agency: the Pensions Office
  firm: Evenfall Mutual
  people: pensioners
  topics:
    - name: Rising retirement age
      about: the rising retirement age
      facts:
        - the age goes up to 68 in six years
        - a third of manual workers stop before 62
        - there are 2.6 workers for each pensioner
      plan: protect those with 45 years of work
      remedy: flexible personal retirement accounts
    - name: Lost pension pots
      about: lost pension pots
      facts:
        - 900,000 pots are unclaimed
        - the average owner is missing 6,200 crowns
        - tracing a pot takes five months
      plan: build a national register
      remedy: services that find and merge old pots
    - name: Dunmarrow steelworkers' pension gap
      about: the Dunmarrow steelworkers' pension gap
      facts:
        - the fund is 400 million crowns short
        - around 13,000 former staff depend on the fund
        - payments have been frozen for three years
      plan: underwrite the fund
      remedy: a buyout by competing insurers
    - name: Unclaimed winter heating allowances
      about: unclaimed winter heating allowances
      facts:
        - four eligible households in ten never apply
        - the form asks 86 questions
        - roughly 70 million crowns went unpaid last year
      plan: pay the allowance automatically
      remedy: apps that check entitlement in a minute
    - name: Underpaid widows' pensions
      about: underpaid widows' pensions
      facts:
        - more than 27,000 people were paid too little
        - the oldest errors go back 18 years
        - only a third of the files have been checked
      plan: repay every case with interest
      remedy: independent auditors paid by the error
    - name: Hidden retirement fund fees
      about: hidden retirement fund fees
      facts:
        - charges swallow a fifth of a typical pot
        - the dearest fund costs six times the cheapest
        - only one saver in ten knows the fee
      plan: put a ceiling on charges
      remedy: low-cost index funds
    - name: Cost of funerals
      about: the cost of funerals
      facts:
        - a simple service costs 4,600 crowns
        - prices have doubled in 15 years
        - the public grant covers less than a third
      plan: raise the bereavement grant
      remedy: online price comparison

- sector: Industry
  agency: the Industry Ministry
  firm: Dunmarrow Forgeworks
  people: workers
  topics:
    - name: Dunmarrow blast furnace
      about: the Dunmarrow blast furnace
      facts:
        - the works loses a million crowns a week
        - nearly 3,200 jobs depend on the site
        - the furnace lining has two years left
      plan: co-fund an electric furnace
      remedy: hydrogen steelmaking backed by investors
    - name: Stalled Corvenham battery factory
      about: the stalled Corvenham battery factory
      facts:
        - the opening has slipped by two years
        - only 150 of 2,000 promised jobs exist
        - a third of trial cells failed testing
      plan: take a stake in the plant
      remedy: cheaper sodium cells
    - name: Lithium mining near Tarnwick
      about: lithium mining near Tarnwick
      facts:
        - the country imports every gram of its lithium
        - the permit has been pending for five years
        - the mine would draw 3 million litres of water a day
      plan: hold a full public inquiry
      remedy: low-water brine extraction
    - name: Empty order book at Brackhaven shipyard
      about: the empty order book at Brackhaven shipyard
      facts:
        - the last hull leaves the slip in May
        - the workforce has shrunk from 1,800 to 520
        - foreign yards bid 25% lower
      plan: bring forward a patrol boat order
      remedy: a move into floating turbine platforms
    - name: Microchip shortage
      about: the microchip shortage
      facts:
        - car plants lost 41 working days last year
        - orders take 50 weeks to arrive
        - the country makes 2% of the chips it uses
      plan: set up a strategic reserve
      remedy: open designs that any foundry can make
    - name: Dust from the Sellowby cement works
      about: dust from the Sellowby cement works
      facts:
        - the limit was breached on 36 days last year
        - the filters are 24 years old
        - some 1,100 homes lie downwind
      plan: order new filters
      remedy: kiln-free cement
    - name: Decline of the Corvenham potteries
      about: the decline of the Corvenham potteries
      facts:
        - only four of 30 kilns still fire
        - gas makes up 40% of the cost of a plate
        - the average potter is 57
      plan: protect the town's name in law
      remedy: electric kilns and direct online sales

- sector: Shopping
  agency: the Consumer Bureau
  firm: Sellowby Stores
  people: shoppers
  topics:
    - name: Supermarket prices
      about: supermarket prices
      facts:
        - a weekly basket costs 19% more than two years ago
        - two chains hold 68% of the market
        - butter has gone up by half
      plan: open a pricing inquiry
      remedy: easier entry for discount grocers
    - name: Shrinking packet sizes
      about: shrinking packet sizes
      facts:
        - about 400 products got smaller last year
        - the average pack lost 9% of its weight
        - only one shrunken pack in 20 came down in price
      plan: require a notice on the shelf
      remedy: barcode apps that track unit prices
    - name: Concert ticket touts
      about: concert ticket touts
      facts:
        - bots bought 40% of the seats for one tour
        - resale prices average three times face value
        - 5,000 fans were sold fakes
      plan: cap resale prices
      remedy: named digital tickets
    - name: Subscription traps
      about: subscription traps
      facts:
        - forgotten subscriptions cost 160 crowns a head each year
        - cancelling takes 11 clicks on average
        - complaints are up 70%
      plan: require one-click cancellation
      remedy: virtual cards that expire on their own
    - name: Fake online reviews
      about: fake online reviews
      facts:
        - about one review in seven is bogus
        - a hundred five-star ratings sell for 200 crowns
        - only three sellers have been prosecuted
      plan: fine the sites that host bogus ratings
      remedy: ratings tied to verified receipts
    - name: Unrepairable washing machines
      about: unrepairable washing machines
      facts:
        - the average machine now lasts six years
        - a new drum costs 80% of the price of a new machine
        - a third of repair shops have closed
      plan: require ten years of spare parts
      remedy: leases with repairs included
    - name: Exploding e-bike batteries
      about: exploding e-bike batteries
      facts:
        - crews attended 170 battery fires last year
        - half of the chargers tested were unsafe
        - only 8% of recalled packs came back
      plan: certify every imported pack
      remedy: solid-state cells and swap stations

- sector: Food
  agency: the Food Office
  firm: Osier Food Labs
  people: customers
  topics:
    - name: Fake honey
      about: fake honey
      facts:
        - a third of the jars tested contained syrup
        - imports sell for a quarter of the local price
        - a full lab test costs 450 crowns
      plan: test every bulk shipment
      remedy: pollen fingerprinting
    - name: Overdue restaurant inspections
      about: overdue restaurant inspections
      facts:
        - around 7,800 kitchens are overdue a visit
        - inspector numbers are down 30%
        - new cafés wait nine months for a rating
      plan: train 120 more inspectors
      remedy: live fridge sensors and private audits
    - name: Missing allergen labels
      about: missing allergen labels
      facts:
        - one takeaway in four gave wrong advice in a spot check
        - there were 96 recalls last year
        - a fifth of menus list no allergens at all
      plan: standardise menu warnings
      remedy: pocket allergen testers
    - name: Supermarket food waste
      about: supermarket food waste
      facts:
        - stores bin 110,000 tonnes a year
        - only 7% of the surplus is donated
        - date labels cause a third of the waste
      plan: make donation compulsory
      remedy: prices that fall as the date nears
    - name: Approval of lab-grown meat
      about: the approval of lab-grown meat
      facts:
        - the first application has waited 31 months
        - just four assessors handle all novel foods
        - two producers have moved abroad
      plan: convene an expert panel
      remedy: tastings certified by independent labs
    - name: Rules on raw-milk Skerrin cheese
      about: the rules on raw-milk Skerrin cheese
      facts:
        - testing costs each dairy 14,000 crowns a year
        - only six makers are left
        - one batch in 90 failed last year
      plan: run a shared island laboratory
      remedy: instant test strips
    - name: Street food licences in Aldmouth
      about: street food licences in Aldmouth
      facts:
        - the city allows just 150 stalls
        - the waiting list is eight years long
        - licences are sublet at ten times the fee
      plan: mark out 60 new pitches
      remedy: food courts on private forecourts

- sector: Waste
  agency: the Waste Authority
  firm: Marl Reclaim
  people: residents
  topics:
    - name: Missed bin collections in Corvenham
      about: missed bin collections in Corvenham
      facts:
        - crews missed 58,000 bins last year
        - a quarter of the lorries are off the road
        - some streets waited five weeks
      plan: buy 30 new lorries
      remedy: rival collectors chosen street by street
    - name: Nearly full Marl landfill
      about: the nearly full Marl landfill
      facts:
        - the site has three years of space left
        - roughly 900 tonnes arrive every day
        - over half of what is buried could be recycled
      plan: open a new lined cell
      remedy: robot sorting lines
    - name: Bottle deposit scheme
      about: the bottle deposit scheme
      facts:
        - only 61% of bottles come back
        - one return machine in six is broken
        - the launch ran 20 million crowns over budget
      plan: install 1,000 more machines
      remedy: deposits refunded by scanning at home
    - name: Fly-tipping in country lanes
      about: fly-tipping in country lanes
      facts:
        - more than 33,000 loads were dumped last year
        - clearing up cost 16 million crowns
        - one case in 200 ends in a fine
      plan: scrap charges at the tip
      remedy: cheap pick-ups booked by app
    - name: Vessel Bay incinerator
      about: the Vessel Bay incinerator
      facts:
        - the plant broke its emission limit 12 times
        - the contract has 22 years to run
        - a fifth of the fuel is imported rubbish
      plan: fit new scrubbers
      remedy: chemical recycling
    - name: Tyre mountain at Dunmarrow
      about: the tyre mountain at Dunmarrow
      facts:
        - the heap holds 2 million tyres
        - the owner went bust six years ago
        - the nearest houses are 300 metres away
      plan: clear the site over three years
      remedy: road surfacing made from old rubber
    - name: Discarded phones and laptops
      about: discarded phones and laptops
      facts:
        - only 23% are recycled
        - households hoard 14 million old devices
        - the country has one plant that can process old electronics
      plan: collect electronics at the kerb
      remedy: buy-back kiosks that pay cash

- sector: Air and climate
  agency: the Environment Office
  firm: Corven Instruments
  people: residents
  topics:
    - name: Winter smog in Corvenham
      about: winter smog in Corvenham
      facts:
        - the air broke safe limits on 49 days
        - wood stoves cause 40% of the soot
        - the city has only three monitors
      plan: pay people to scrap old stoves
      remedy: clip-on chimney filters
    - name: Aldmouth clean air zone
      about: the Aldmouth clean air zone
      facts:
        - fumes have fallen only 6%
        - van drivers pay 12 crowns a day
        - traffic on the boundary roads is up by a fifth
      plan: help traders replace their vans
      remedy: low-cost electric conversions
    - name: Price of carbon permits
      about: the price of carbon permits
      facts:
        - the price swung from 30 to 95 crowns in a year
        - half of all permits are given away
        - emissions fell just 1% last year
      plan: set a price floor
      remedy: long-term futures contracts
    - name: Methane from abandoned mines
      about: methane from abandoned mines
      facts:
        - surveys found 58 leaking shafts
        - the leaks match the emissions of 90,000 cars
        - a third of the shafts have no known owner
      plan: cap the 20 worst shafts
      remedy: pithead generators that run on the gas
    - name: Retreat of the Orrel glacier
      about: the retreat of the Orrel glacier
      facts:
        - the ice has pulled back 600 metres in 20 years
        - summer river flows are down by a fifth
        - the glacier thinned by three metres last year
      plan: build two mountain reservoirs
      remedy: reflective covers paid for by ski firms
    - name: Chemicals in the soil at Tarnwick airfield
      about: chemicals in the soil at Tarnwick airfield
      facts:
        - old firefighting foam has tainted 45 hectares
        - readings are eight times the guideline
        - nearly 30 gardens border the site
      plan: dig out the worst ground
      remedy: plasma treatment on the spot
    - name: Motorway noise in Wendlecote
      about: motorway noise in Wendlecote
      facts:
        - night readings reach 68 decibels
        - some 4,000 bedrooms face the road
        - the barrier stops 900 metres short
      plan: extend the barrier
      remedy: noise-absorbing asphalt

- sector: Weather
  agency: the Weather Service
  firm: Orrel Forecasting
  people: local people
  topics:
    - name: Late storm warnings
      about: late storm warnings
      facts:
        - the last red alert came 40 minutes before the gale
        - a fifth of phones never got the message
        - the storm did 80 million crowns of damage
      plan: upgrade its supercomputer
      remedy: street-level forecasts from machine learning
    - name: Skerrin weather radar gap
      about: the Skerrin weather radar gap
      facts:
        - the nearest radar is 240 km away
        - forecasters missed six squalls last year
        - the old station closed nine years ago
      plan: build an island radar
      remedy: rain readings from phone masts
    - name: Heatwaves in Aldmouth
      about: heatwaves in Aldmouth
      facts:
        - the centre runs six degrees hotter than the suburbs
        - there were 21 tropical nights last summer
        - only 9% of streets have shade
      plan: open cool rooms in every district
      remedy: heat-reflecting roof paint
    - name: Hail damage in the Osier vineyards
      about: hail damage in the Osier vineyards
      facts:
        - one storm wiped out 35% of the grapes
        - only a fifth of the vines are insured
        - hail days have doubled in 20 years
      plan: issue field-by-field alerts
      remedy: insurance that pays out automatically
    - name: Patchy avalanche forecasts for Mount Orrel
      about: patchy avalanche forecasts for Mount Orrel
      facts:
        - only five stations measure the snowpack
        - the bulletin comes out once a day
        - there were 43 slides last season
      plan: post more observers on the slopes
      remedy: drone snow surveys
    - name: Longer hay fever season
      about: the longer hay fever season
      facts:
        - the season starts 19 days earlier than it did
        - just seven sites count pollen
        - sick days cost employers 50 million crowns
      plan: publish daily counts for every town
      remedy: laser pollen sensors
    - name: Fog delays in the Ennow estuary
      about: fog delays in the Ennow estuary
      facts:
        - fog halted river traffic on 37 days
        - half of the warning buoys are out of action
        - forecasts are right only 60% of the time
      plan: moor a new line of buoys
      remedy: thermal cameras on every boat

- sector: Courts
  agency: the Courts Service
  firm: Aldmouth Arbitration
  people: ordinary people
  topics:
    - name: Trial backlog
      about: the trial backlog
      facts:
        - about 29,000 cases are waiting to be heard
        - the average delay is 17 months
        - one courtroom in six sits empty
      plan: appoint 60 more judges
      remedy: smart scheduling software
    - name: Legal aid deserts
      about: legal aid deserts
      facts:
        - 26 towns have no legal aid solicitor
        - fees have been frozen for 14 years
        - four people in ten now represent themselves
      plan: open public law centres
      remedy: fixed-fee online advice
    - name: Shortage of court interpreters
      about: the shortage of court interpreters
      facts:
        - 1,300 hearings were put off last year
        - the register has shrunk by a third
        - only two people cover sign language in the north
      plan: raise the hourly rate
      remedy: video interpreting on demand
    - name: Slow small claims
      about: slow small claims
      facts:
        - a simple claim takes 54 weeks
        - a third of winners are never paid
        - the filing fee has doubled
      plan: hold evening sittings
      remedy: online arbitration
    - name: Jurors' expenses
      about: jurors' expenses
      facts:
        - the daily allowance is stuck at 38 crowns
        - one juror in three asks to be excused
        - the self-employed lose 900 crowns on a typical trial
      plan: match jurors' lost earnings
      remedy: low-cost jury service insurance
    - name: Probate delays
      about: probate delays
      facts:
        - families wait 11 months for a grant
        - around 42,000 estates are in the queue
        - one file in 15 gets mislaid
      plan: open a second registry
      remedy: digital wills verified by notaries
    - name: Closure of Tarnwick courthouse
      about: the closure of Tarnwick courthouse
      facts:
        - the next court is 75 km away
        - missed hearings are up 40%
        - the building needs 6 million crowns of repairs
      plan: send a travelling judge each week
      remedy: video hearing booths in shops

- sector: Policing and prisons
  agency: the Justice Ministry
  firm: Tarnlock Security
  people: communities
  topics:
    - name: Overcrowding at Marl Prison
      about: overcrowding at Marl Prison
      facts:
        - the jail holds 1,340 people in space for 900
        - a fifth of officer posts are vacant
        - workshops open two days a week
      plan: build a new wing
      remedy: smarter electronic tags
    - name: Bicycle theft in Quillbridge
      about: bicycle theft in Quillbridge
      facts:
        - roughly 4,200 bikes were stolen last year
        - only 2% of stolen bikes are recovered
        - a third of thefts happen at the station
      plan: build guarded cycle parks
      remedy: trackers hidden in the frame
    - name: Rise in shoplifting
      about: the rise in shoplifting
      facts:
        - reports are up 37% in a year
        - officers attend one call in five
        - the average corner shop loses 5,000 crowns a year
      plan: put patrols back on high streets
      remedy: smart shelves and shared security
    - name: Forensic lab backlog
      about: the forensic lab backlog
      facts:
        - a DNA result takes 22 weeks
        - more than 9,000 phones are waiting to be examined
        - two of the five labs have closed
      plan: build a national laboratory
      remedy: accredited independent labs
    - name: Unemployment among former prisoners
      about: unemployment among former prisoners
      facts:
        - only one former inmate in five has work six months after release
        - 44% of those released are convicted again within two years
        - half of inmates leave with no bank account
      plan: put a job centre in every prison
      remedy: training firms paid by results
    - name: Tractor thefts in Osier Vale
      about: tractor thefts in Osier Vale
      facts:
        - nearly 180 machines were taken last year
        - insurance premiums are up 30%
        - three officers cover the whole valley
      plan: form a rural crime unit
      remedy: remote immobilisers
    - name: Copper cable theft
      about: copper cable theft
      facts:
        - thieves struck 760 times last year
        - the price of scrap copper has doubled
        - one raid cut off 12 villages
      plan: ban cash sales of scrap
      remedy: invisible forensic marking

- sector: Emergency services
  agency: the Civil Protection Agency
  firm: Skerrin Rescue Tech
  people: local people
  topics:
    - name: Shortage of volunteer firefighters
      about: the shortage of volunteer firefighters
      facts:
        - rural stations are 1,200 volunteers short
        - one engine in four cannot be crewed by day
        - response times have grown by three minutes
      plan: pay a yearly retainer
      remedy: apps that alert the nearest trained neighbour
    - name: Unanswered emergency calls
      about: unanswered emergency calls
      facts:
        - one caller in ten waits over a minute
        - pocket dials make up 30% of calls
        - the control room is 45 operators short
      plan: link the regional control rooms
      remedy: automatic call triage
    - name: Mountain rescue call-outs
      about: mountain rescue call-outs
      facts:
        - teams went out 610 times last year
        - call-outs have doubled in eight years
        - donations cover only 70% of costs
      plan: pay for the teams' equipment
      remedy: rescue cover sold with a trail pass
    - name: Ageing Brackhaven lifeboat
      about: the ageing Brackhaven lifeboat
      facts:
        - the boat is 32 years old
        - engine faults kept the boat ashore for 41 days
        - the next station is 50 minutes away
      plan: fund a new all-weather boat
      remedy: fast uncrewed rescue craft
    - name: Silent flood sirens
      about: silent flood sirens
      facts:
        - a third of the sirens failed the last test
        - the network is 60 years old
        - 25 riverside villages have no siren
      plan: replace all 400 sirens
      remedy: cheap home alert receivers
    - name: Unguarded beaches at Pellstow
      about: unguarded beaches at Pellstow
      facts:
        - only three of eight beaches have lifeguards
        - rip currents led to 140 rescues last summer
        - applications for the job have halved
      plan: train lifeguards free of charge
      remedy: float-dropping drones sponsored by hotels
    - name: Missing village defibrillators
      about: missing village defibrillators
      facts:
        - some 500 villages have no device
        - one cabinet in five has a flat battery
        - half of the devices are locked indoors at night
      plan: fit one in every bus shelter
      remedy: pocket defibrillators on subscription

- sector: Sport
  agency: the Sports Council
  firm: Pellstow Leisure
  people: sports fans
  topics:
    - name: Cost of the national stadium
      about: the cost of the national stadium
      facts:
        - the bill has reached 780 million crowns
        - the roof is 14 months late
        - only 20 events a year are booked
      plan: appoint a new project board
      remedy: naming rights and seat debentures
    - name: Swimming pool closures
      about: swimming pool closures
      facts:
        - 65 pools have shut in five years
        - heating costs have tripled
        - a third of 11-year-olds cannot swim
      plan: set up a pool rescue fund
      remedy: pools heated by computer servers
    - name: Debts of Dunmarrow Rovers
      about: the debts of Dunmarrow Rovers
      facts:
        - the club owes 23 million crowns
        - wages take 112% of income
        - players were paid late three times this season
      plan: impose a wage cap
      remedy: a share sale to supporters
    - name: Referee shortage
      about: the referee shortage
      facts:
        - about 2,600 amateur matches were called off
        - a third of new referees quit within a year
        - the match fee is only 25 crowns
      plan: fund mentors for new officials
      remedy: camera-assisted refereeing
    - name: Waterlogged playing fields
      about: waterlogged playing fields
      facts:
        - the average pitch is unplayable for nine weeks a year
        - only one ground in five has drains
        - 140 junior teams have folded
      plan: drain 300 pitches
      remedy: all-weather pitches hired by the hour
    - name: Doping in the Tour of Ellermark
      about: doping in the Tour of Ellermark
      facts:
        - seven riders failed tests last year
        - only 15% of the field is tested
        - results take ten weeks
      plan: test every stage finisher
      remedy: instant finger-prick tests funded by sponsors
    - name: Thin snow at the Kestrel ski resort
      about: thin snow at the Kestrel ski resort
      facts:
        - the season has shrunk to 74 days
        - lift pass sales are down 28%
        - around 900 winter jobs are at stake
      plan: move the nursery slopes uphill
      remedy: summer bike trails and snow farming

- sector: Arts
  agency: the Arts Foundation
  firm: Limelark Live
  people: audiences
  topics:
    - name: National Opera's deficit
      about: the National Opera's deficit
      facts:
        - the company is 12 million crowns in the red
        - a third of seats go unsold
        - each ticket carries a subsidy of 110 crowns
      plan: agree a three-year recovery grant
      remedy: live streams and patron memberships
    - name: Loss of small music venues
      about: the loss of small music venues
      facts:
        - 48 venues closed last year
        - the average profit margin is 1%
        - rents have risen 37%
      plan: buy the freeholds of ten venues
      remedy: fan-owned clubs
    - name: Library opening hours
      about: library opening hours
      facts:
        - a third of branches open three days or fewer
        - book budgets have halved
        - a fifth of librarians' posts have gone
      plan: fund Saturday opening everywhere
      remedy: self-service entry with a card
    - name: Film tax rebate
      about: the film tax rebate
      facts:
        - the scheme cost 95 million crowns last year
        - four-fifths of the money went to foreign studios
        - only six home-grown films were made
      plan: reserve a share for local films
      remedy: crowdfunding and virtual sets
    - name: Aldmouth Fringe's rising costs
      about: the Aldmouth Fringe's rising costs
      facts:
        - a month's lodging costs performers 4,000 crowns
        - entries are down 18%
        - four shows in five lose money
      plan: offer 200 bursaries
      remedy: profit-sharing deals with venues
    - name: Musicians' streaming royalties
      about: musicians' streaming royalties
      facts:
        - a thousand plays earn about 3 crowns
        - the top 1% of acts take 80% of the money
        - payments arrive nine months late
      plan: broker a minimum rate
      remedy: direct subscriptions from fans
    - name: Artists' studio rents in Corvenham
      about: artists' studio rents in Corvenham
      facts:
        - roughly 300 studios have become flats
        - rents have doubled in seven years
        - the waiting list has 850 names
      plan: lease a disused mill
      remedy: short lets in empty shops

- sector: Heritage
  agency: the Heritage Commission
  firm: Sellowby Stoneworks
  people: local people
  topics:
    - name: Leaning spire of Sellowby Minster
      about: the leaning spire of Sellowby Minster
      facts:
        - the spire is 71 cm out of true
        - the tilt grows 4 mm a year
        - the bells have been silent for three years
      plan: underpin the tower
      remedy: resin injection funded by rooftop tours
    - name: Decline of the Skerrin language
      about: the decline of the Skerrin language
      facts:
        - only 4,800 fluent speakers remain
        - the average speaker is 64
        - just two schools teach in the language
      plan: train 50 more teachers
      remedy: conversation apps built with native speakers
    - name: Mould in the National Archives
      about: mould in the National Archives
      facts:
        - 3 km of shelving is affected
        - the reading room has been shut for five months
        - only 6% of the records are scanned
      plan: build a climate-controlled store
      remedy: scanning paid for by genealogy sites
    - name: Wreck of the Silver Heron
      about: the wreck of the Silver Heron
      facts:
        - the 400-year-old hull is losing 5 cm of timber a year
        - looters have visited at least nine times
        - raising the ship would cost 34 million crowns
      plan: rebury the wreck under sand
      remedy: licensed dive tours and 3D scans
    - name: Rusting Pellstow pier
      about: the rusting Pellstow pier
      facts:
        - more than 90 of the 240 iron legs are corroded
        - the far end has been closed for four years
        - repairs are priced at 19 million crowns
      plan: restore the pier span by span
      remedy: a long lease to a hotelier
    - name: Shortage of thatchers
      about: the shortage of thatchers
      facts:
        - only 85 thatchers are still working
        - owners wait three years for a new roof
        - four-fifths of the reed is imported
      plan: open a craft school
      remedy: ready-made thatch panels
    - name: National Museum's hidden collection
      about: the National Museum's hidden collection
      facts:
        - just 3% of the objects are on show
        - nearly 1,700 items cannot be found
        - storage costs 8 million crowns a year
      plan: open a public storehouse
      remedy: paid loans to hotels and galleries

- sector: Tourism
  agency: the Tourist Board
  firm: Pellstow Ventures
  people: local businesses
  topics:
    - name: Crowds in Aldmouth's old town
      about: crowds in Aldmouth's old town
      facts:
        - some 40,000 visitors arrive on a peak day
        - the quarter has lost half its residents
        - four visitors in five stay under five hours
      plan: limit the size of tour groups
      remedy: off-peak discounts and live crowd maps
    - name: Worn-out paths on Mount Orrel
      about: worn-out paths on Mount Orrel
      facts:
        - about 600,000 walkers climb the peak each year
        - the main path is now 12 metres wide in places
        - repairs cost 250 crowns a metre
      plan: lay stone on the summit route
      remedy: tap-to-donate posts and sponsored trails
    - name: Camper vans on the coast road
      about: camper vans on the coast road
      facts:
        - summer traffic has tripled in six years
        - there are 300 pitches for 2,000 vans
        - only two places take waste water
      plan: build ten serviced stopovers
      remedy: farm pitches booked by app
    - name: Pellstow's dead winter season
      about: Pellstow's dead winter season
      facts:
        - hotels are 22% full in January
        - half the seafront shuts for five months
        - unemployment triples every autumn
      plan: launch a winter lights festival
      remedy: monthly deals for remote workers
    - name: Hotel chef shortage
      about: the hotel chef shortage
      facts:
        - one kitchen job in five is unfilled
        - a third of hotels have stopped serving lunch
        - catering courses are half empty
      plan: fund a hospitality college
      remedy: shared kitchens and profit-sharing
    - name: Shuttered Harrowmere spa
      about: the shuttered Harrowmere spa
      facts:
        - the baths have been closed for seven years
        - the town has lost 90,000 visits a year
        - the hot spring still pours 800 litres a minute down the drain
      plan: reopen the main pool
      remedy: an open auction of the spa lease
    - name: Half-empty Corvenham conference centre
      about: the half-empty Corvenham conference centre
      facts:
        - the halls are booked 96 days a year
        - losses run to 4 million crowns annually
        - the nearest large hotel is 3 km away
      plan: bid for ten international congresses
      remedy: privately promoted gaming tournaments

- sector: Media
  agency: the Media Authority
  firm: Ennow Media
  people: audiences
  topics:
    - name: Local newspaper closures
      about: local newspaper closures
      facts:
        - 52 titles have folded in a decade
        - a third of councils meet with no reporter present
        - advertising income is down 70%
      plan: fund 100 local reporters
      remedy: reader-funded newsletters
    - name: Television licence fee
      about: the television licence fee
      facts:
        - 250,000 households stopped paying last year
        - the fee has climbed to 180 crowns
        - collection swallows 7% of the takings
      plan: replace the fee with a household levy
      remedy: voluntary subscriptions
    - name: Gambling adverts during matches
      about: gambling adverts during matches
      facts:
        - viewers see 90 betting logos a game
        - nine of 16 top clubs have a bookmaker as sponsor
        - complaints have doubled
      plan: ban the adverts before nine
      remedy: advert-free streams and spending blockers
    - name: Faked celebrity videos
      about: faked celebrity videos
      facts:
        - around 3,000 fake clips were reported last year
        - removal takes six days on average
        - half of viewers could not spot a fake in a test
      plan: set a 24-hour takedown rule
      remedy: cameras that sign their footage
    - name: Poor live subtitles
      about: poor live subtitles
      facts:
        - captions lag eight seconds behind speech
        - one word in 12 is wrong
        - a third of catch-up shows have no captions
      plan: set binding accuracy standards
      remedy: on-device speech recognition
    - name: Community radio licence freeze
      about: the community radio licence freeze
      facts:
        - roughly 70 groups are waiting for a frequency
        - no licence has been issued in four years
        - the application costs 6,000 crowns
      plan: open a new licensing round
      remedy: low-cost internet stations
    - name: Loot boxes in children's games
      about: loot boxes in children's games
      facts:
        - four in ten young players have bought one
        - the top prize turns up once in 2,000 tries
        - refund requests have tripled
      plan: require an age rating
      remedy: parental wallets with hard limits

- sector: Post and public offices
  agency: the Public Services Office
  firm: Parcelwick
  people: members of the public
  topics:
    - name: Late letters
      about: late letters
      facts:
        - only 68% of first-class post arrives the next day
        - a stamp costs twice what it did five years ago
        - some rounds go out only twice a week
      plan: restore six-day deliveries
      remedy: open competition for the last mile
    - name: Passport backlog
      about: the passport backlog
      facts:
        - a renewal takes 13 weeks
        - more than 310,000 applications are in the queue
        - one photo in five is rejected
      plan: add a night shift at the print works
      remedy: renewal by phone through approved agents
    - name: Parcel surcharges for the islands
      about: parcel surcharges for the islands
      facts:
        - islanders pay 15 crowns extra for each parcel
        - a third of retailers refuse to deliver
        - packages take eight days to arrive
      plan: set one national parcel rate
      remedy: cargo drones
    - name: Census response rate
      about: the census response rate
      facts:
        - only 79% of households replied
        - the count cost 160 million crowns
        - one city district was missed entirely
      plan: send out follow-up interviewers
      remedy: rolling estimates from anonymised data
    - name: Duplicate street addresses
      about: duplicate street addresses
      facts:
        - nearly 14,000 homes share an address with another
        - one district has nine Mill Lanes
        - couriers misdeliver 600 parcels a day
      plan: renumber the worst streets
      remedy: short digital location codes
    - name: Wait for registry office weddings
      about: the wait for registry office weddings
      facts:
        - couples wait ten months for a Saturday
        - a quarter of registrar posts are vacant
        - only 120 venues are approved
      plan: open on Sundays
      remedy: independent celebrants
    - name: Slow replies to information requests
      about: slow replies to information requests
      facts:
        - just 55% are answered on time
        - the oldest open request is four years old
        - appeals have doubled
      plan: publish more records by default
      remedy: automatic redaction software

- sector: Towns and parks
  agency: the Municipal Works Office
  firm: Wendle Streetworks
  people: townspeople
  topics:
    - name: Broken street lights in Dunmarrow
      about: broken street lights in Dunmarrow
      facts:
        - some 3,100 lamps are out
        - a repair takes 67 days
        - the wiring is 50 years old
      plan: rewire the town ward by ward
      remedy: solar lamps paid for by the lit hour
    - name: Vanishing public toilets
      about: vanishing public toilets
      facts:
        - four in ten have closed in a decade
        - the capital has one for every 14,000 people
        - each block costs 30,000 crowns a year to run
      plan: reopen 150 blocks
      remedy: pay-per-visit deals with cafés
    - name: Aggressive gulls in Brackhaven
      about: aggressive gulls in Brackhaven
      facts:
        - about 2,400 pairs nest on the town's roofs
        - bin bags are torn open on 60% of streets
        - complaints have trebled in three years
      plan: issue gull-proof bins
      remedy: robot falcons hired by traders
    - name: Rundown playgrounds
      about: rundown playgrounds
      facts:
        - one playground in five has broken equipment
        - 230 sites have closed for good
        - a new swing takes eight months to arrive
      plan: refit 100 sites a year
      remedy: modular play kits with local sponsors
    - name: Shortage of burial plots
      about: the shortage of burial plots
      facts:
        - the capital's cemeteries will be full in six years
        - a plot costs 7,500 crowns
        - no new ground has opened in 40 years
      plan: lay out a new cemetery
      remedy: woodland burial grounds on farms
    - name: Felling of Quillbridge's street limes
      about: the felling of Quillbridge's street limes
      facts:
        - around 420 trees are marked for removal
        - roots have lifted 11 km of pavement
        - a petition has 18,000 signatures
      plan: review the trees one by one
      remedy: flexible rubber paving
    - name: Rats in Corvenham's covered market
      about: rats in Corvenham's covered market
      facts:
        - sightings are up 80% in a year
        - 14 stalls have had to close
        - the drains were last surveyed 25 years ago
      plan: seal the old drains
      remedy: smart traps on a no-catch, no-fee contract

- sector: Science and space
  agency: the Science Agency
  firm: Skerrin Orbital
  people: researchers
  topics:
    - name: Delays at the Skerrin spaceport
      about: delays at the Skerrin spaceport
      facts:
        - the first launch has slipped four times
        - the pad has cost 130 million crowns
        - each launch needs nine separate licences
      plan: create a single licensing desk
      remedy: privately financed sea launches
    - name: Failing Petrel survey satellite
      about: the failing Petrel survey satellite
      facts:
        - the craft is five years past its design life
        - two of its four cameras are dead
        - roughly 30 public bodies rely on its pictures
      plan: order a successor
      remedy: swarms of shoebox satellites
    - name: Laboratory helium shortage
      about: the laboratory helium shortage
      facts:
        - the price has tripled in four years
        - 17 instruments have been switched off
        - only a fifth of the gas is recaptured
      plan: buy a national supply in bulk
      remedy: magnets that need no helium
    - name: Queue for the national supercomputer
      about: the queue for the national supercomputer
      facts:
        - projects wait seven months for a slot
        - demand is four times capacity
        - the machine is eight years old
      plan: double the machine's size
      remedy: cloud credits bought on the open market
    - name: Slow patent office
      about: the slow patent office
      facts:
        - a patent takes 52 months to grant
        - more than 38,000 applications are pending
        - a quarter of examiners left last year
      plan: recruit 90 examiners
      remedy: machine searches of earlier inventions
    - name: Thawing Orrel seed vault
      about: the thawing Orrel seed vault
      facts:
        - meltwater has entered the tunnel twice
        - 210,000 samples depend on one ageing chiller
        - cooling costs have risen 60%
      plan: waterproof the entrance
      remedy: freeze-dried copies held by plant breeders
    - name: Laid-up research ship Fulmar
      about: the laid-up research ship Fulmar
      facts:
        - the ship has not sailed for 15 months
        - 22 surveys have been cancelled
        - a new engine would cost 11 million crowns
      plan: pay for a full refit
      remedy: fleets of robot gliders
