- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Road repairs in Aldmouth
    about: road repairs in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Road repairs in Corvenham
    about: road repairs in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Road repairs in Tarnwick
    about: road repairs in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Road repairs in Quillbridge
    about: road repairs in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Road repairs in Brackhaven
    about: road repairs in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Road repairs in Sellowby
    about: road repairs in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Road repairs in Dunmarrow
    about: road repairs in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Road funding in Aldmouth
    about: road funding in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Road funding in Corvenham
    about: road funding in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Road funding in Tarnwick
    about: road funding in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Road funding in Quillbridge
    about: road funding in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Road funding in Brackhaven
    about: road funding in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Road funding in Sellowby
    about: road funding in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Road funding in Dunmarrow
    about: road funding in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Road staffing in Aldmouth
    about: road staffing in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Road staffing in Corvenham
    about: road staffing in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Road staffing in Tarnwick
    about: road staffing in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Road staffing in Quillbridge
    about: road staffing in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Road staffing in Brackhaven
    about: road staffing in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Road staffing in Sellowby
    about: road staffing in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Road staffing in Dunmarrow
    about: road staffing in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Road closures in Aldmouth
    about: road closures in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Road closures in Corvenham
    about: road closures in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Road closures in Tarnwick
    about: road closures in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Road closures in Quillbridge
    about: road closures in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Road closures in Brackhaven
    about: road closures in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Road closures in Sellowby
    about: road closures in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Road closures in Dunmarrow
    about: road closures in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Bridge repairs in Aldmouth
    about: bridge repairs in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Bridge repairs in Corvenham
    about: bridge repairs in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Bridge repairs in Tarnwick
    about: bridge repairs in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Bridge repairs in Quillbridge
    about: bridge repairs in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Bridge repairs in Brackhaven
    about: bridge repairs in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Bridge repairs in Sellowby
    about: bridge repairs in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Bridge repairs in Dunmarrow
    about: bridge repairs in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Bridge funding in Aldmouth
    about: bridge funding in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Bridge funding in Corvenham
    about: bridge funding in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Bridge funding in Tarnwick
    about: bridge funding in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Bridge funding in Quillbridge
    about: bridge funding in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Bridge funding in Brackhaven
    about: bridge funding in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Bridge funding in Sellowby
    about: bridge funding in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Bridge funding in Dunmarrow
    about: bridge funding in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Bridge staffing in Aldmouth
    about: bridge staffing in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Bridge staffing in Corvenham
    about: bridge staffing in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Bridge staffing in Tarnwick
    about: bridge staffing in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Bridge staffing in Quillbridge
    about: bridge staffing in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Bridge staffing in Brackhaven
    about: bridge staffing in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Bridge staffing in Sellowby
    about: bridge staffing in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Bridge staffing in Dunmarrow
    about: bridge staffing in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Bridge closures in Aldmouth
    about: bridge closures in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Bridge closures in Corvenham
    about: bridge closures in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Bridge closures in Tarnwick
    about: bridge closures in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Bridge closures in Quillbridge
    about: bridge closures in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Bridge closures in Brackhaven
    about: bridge closures in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Bridge closures in Sellowby
    about: bridge closures in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Bridge closures in Dunmarrow
    about: bridge closures in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: School repairs in Aldmouth
    about: school repairs in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: School repairs in Corvenham
    about: school repairs in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: School repairs in Tarnwick
    about: school repairs in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: School repairs in Quillbridge
    about: school repairs in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: School repairs in Brackhaven
    about: school repairs in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: School repairs in Sellowby
    about: school repairs in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: School repairs in Dunmarrow
    about: school repairs in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: School funding in Aldmouth
    about: school funding in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: School funding in Corvenham
    about: school funding in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: School funding in Tarnwick
    about: school funding in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: School funding in Quillbridge
    about: school funding in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: School funding in Brackhaven
    about: school funding in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: School funding in Sellowby
    about: school funding in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: School funding in Dunmarrow
    about: school funding in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: School staffing in Aldmouth
    about: school staffing in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: School staffing in Corvenham
    about: school staffing in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: School staffing in Tarnwick
    about: school staffing in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: School staffing in Quillbridge
    about: school staffing in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: School staffing in Brackhaven
    about: school staffing in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: School staffing in Sellowby
    about: school staffing in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: School staffing in Dunmarrow
    about: school staffing in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: School closures in Aldmouth
    about: school closures in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: School closures in Corvenham
    about: school closures in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: School closures in Tarnwick
    about: school closures in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: School closures in Quillbridge
    about: school closures in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: School closures in Brackhaven
    about: school closures in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: School closures in Sellowby
    about: school closures in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: School closures in Dunmarrow
    about: school closures in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Clinic repairs in Aldmouth
    about: clinic repairs in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Clinic repairs in Corvenham
    about: clinic repairs in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Clinic repairs in Tarnwick
    about: clinic repairs in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Clinic repairs in Quillbridge
    about: clinic repairs in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Clinic repairs in Brackhaven
    about: clinic repairs in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Clinic repairs in Sellowby
    about: clinic repairs in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Clinic repairs in Dunmarrow
    about: clinic repairs in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Clinic funding in Aldmouth
    about: clinic funding in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Clinic funding in Corvenham
    about: clinic funding in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Clinic funding in Tarnwick
    about: clinic funding in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Clinic funding in Quillbridge
    about: clinic funding in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Clinic funding in Brackhaven
    about: clinic funding in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Clinic funding in Sellowby
    about: clinic funding in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Clinic funding in Dunmarrow
    about: clinic funding in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Clinic staffing in Aldmouth
    about: clinic staffing in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Clinic staffing in Corvenham
    about: clinic staffing in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Clinic staffing in Tarnwick
    about: clinic staffing in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Clinic staffing in Quillbridge
    about: clinic staffing in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Clinic staffing in Brackhaven
    about: clinic staffing in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Clinic staffing in Sellowby
    about: clinic staffing in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Clinic staffing in Dunmarrow
    about: clinic staffing in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Clinic closures in Aldmouth
    about: clinic closures in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Clinic closures in Corvenham
    about: clinic closures in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Clinic closures in Tarnwick
    about: clinic closures in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Clinic closures in Quillbridge
    about: clinic closures in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Clinic closures in Brackhaven
    about: clinic closures in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Clinic closures in Sellowby
    about: clinic closures in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Clinic closures in Dunmarrow
    about: clinic closures in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Library repairs in Aldmouth
    about: library repairs in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Library repairs in Corvenham
    about: library repairs in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Library repairs in Tarnwick
    about: library repairs in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Library repairs in Quillbridge
    about: library repairs in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Library repairs in Brackhaven
    about: library repairs in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Library repairs in Sellowby
    about: library repairs in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Library repairs in Dunmarrow
    about: library repairs in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Library funding in Aldmouth
    about: library funding in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Library funding in Corvenham
    about: library funding in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Library funding in Tarnwick
    about: library funding in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Library funding in Quillbridge
    about: library funding in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Library funding in Brackhaven
    about: library funding in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Library funding in Sellowby
    about: library funding in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Library funding in Dunmarrow
    about: library funding in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Library staffing in Aldmouth
    about: library staffing in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Library staffing in Corvenham
    about: library staffing in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Library staffing in Tarnwick
    about: library staffing in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Library staffing in Quillbridge
    about: library staffing in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Library staffing in Brackhaven
    about: library staffing in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Library staffing in Sellowby
    about: library staffing in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Library staffing in Dunmarrow
    about: library staffing in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Library closures in Aldmouth
    about: library closures in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Library closures in Corvenham
    about: library closures in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Library closures in Tarnwick
    about: library closures in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Library closures in Quillbridge
    about: library closures in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Library closures in Brackhaven
    about: library closures in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Library closures in Sellowby
    about: library closures in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Library closures in Dunmarrow
    about: library closures in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Harbour repairs in Aldmouth
    about: harbour repairs in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Harbour repairs in Corvenham
    about: harbour repairs in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Harbour repairs in Tarnwick
    about: harbour repairs in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Harbour repairs in Quillbridge
    about: harbour repairs in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Harbour repairs in Brackhaven
    about: harbour repairs in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Harbour repairs in Sellowby
    about: harbour repairs in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Harbour repairs in Dunmarrow
    about: harbour repairs in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Harbour funding in Aldmouth
    about: harbour funding in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Harbour funding in Corvenham
    about: harbour funding in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Harbour funding in Tarnwick
    about: harbour funding in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Harbour funding in Quillbridge
    about: harbour funding in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Harbour funding in Brackhaven
    about: harbour funding in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Harbour funding in Sellowby
    about: harbour funding in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Harbour funding in Dunmarrow
    about: harbour funding in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Harbour staffing in Aldmouth
    about: harbour staffing in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Harbour staffing in Corvenham
    about: harbour staffing in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Harbour staffing in Tarnwick
    about: harbour staffing in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Harbour staffing in Quillbridge
    about: harbour staffing in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Harbour staffing in Brackhaven
    about: harbour staffing in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Harbour staffing in Sellowby
    about: harbour staffing in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Harbour staffing in Dunmarrow
    about: harbour staffing in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Harbour closures in Aldmouth
    about: harbour closures in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Harbour closures in Corvenham
    about: harbour closures in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Harbour closures in Tarnwick
    about: harbour closures in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Harbour closures in Quillbridge
    about: harbour closures in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Harbour closures in Brackhaven
    about: harbour closures in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Harbour closures in Sellowby
    about: harbour closures in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Harbour closures in Dunmarrow
    about: harbour closures in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Sewer repairs in Aldmouth
    about: sewer repairs in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Sewer repairs in Corvenham
    about: sewer repairs in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Sewer repairs in Tarnwick
    about: sewer repairs in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Sewer repairs in Quillbridge
    about: sewer repairs in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Sewer repairs in Brackhaven
    about: sewer repairs in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Sewer repairs in Sellowby
    about: sewer repairs in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Sewer repairs in Dunmarrow
    about: sewer repairs in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Sewer funding in Aldmouth
    about: sewer funding in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Sewer funding in Corvenham
    about: sewer funding in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Sewer funding in Tarnwick
    about: sewer funding in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Sewer funding in Quillbridge
    about: sewer funding in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Sewer funding in Brackhaven
    about: sewer funding in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Sewer funding in Sellowby
    about: sewer funding in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Sewer funding in Dunmarrow
    about: sewer funding in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Sewer staffing in Aldmouth
    about: sewer staffing in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Sewer staffing in Corvenham
    about: sewer staffing in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Sewer staffing in Tarnwick
    about: sewer staffing in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Sewer staffing in Quillbridge
    about: sewer staffing in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Sewer staffing in Brackhaven
    about: sewer staffing in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Sewer staffing in Sellowby
    about: sewer staffing in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Sewer staffing in Dunmarrow
    about: sewer staffing in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Sewer closures in Aldmouth
    about: sewer closures in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Sewer closures in Corvenham
    about: sewer closures in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Sewer closures in Tarnwick
    about: sewer closures in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Sewer closures in Quillbridge
    about: sewer closures in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Sewer closures in Brackhaven
    about: sewer closures in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Sewer closures in Sellowby
    about: sewer closures in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Sewer closures in Dunmarrow
    about: sewer closures in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Park repairs in Aldmouth
    about: park repairs in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Park repairs in Corvenham
    about: park repairs in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Park repairs in Tarnwick
    about: park repairs in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Park repairs in Quillbridge
    about: park repairs in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Park repairs in Brackhaven
    about: park repairs in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Park repairs in Sellowby
    about: park repairs in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Park repairs in Dunmarrow
    about: park repairs in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Park funding in Aldmouth
    about: park funding in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Park funding in Corvenham
    about: park funding in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Park funding in Tarnwick
    about: park funding in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Park funding in Quillbridge
    about: park funding in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Park funding in Brackhaven
    about: park funding in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Park funding in Sellowby
    about: park funding in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Park funding in Dunmarrow
    about: park funding in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Park staffing in Aldmouth
    about: park staffing in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Park staffing in Corvenham
    about: park staffing in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Park staffing in Tarnwick
    about: park staffing in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Park staffing in Quillbridge
    about: park staffing in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Park staffing in Brackhaven
    about: park staffing in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Park staffing in Sellowby
    about: park staffing in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Park staffing in Dunmarrow
    about: park staffing in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Park closures in Aldmouth
    about: park closures in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Park closures in Corvenham
    about: park closures in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Park closures in Tarnwick
    about: park closures in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Park closures in Quillbridge
    about: park closures in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Park closures in Brackhaven
    about: park closures in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Park closures in Sellowby
    about: park closures in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Park closures in Dunmarrow
    about: park closures in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Station repairs in Aldmouth
    about: station repairs in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Station repairs in Corvenham
    about: station repairs in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Station repairs in Tarnwick
    about: station repairs in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Station repairs in Quillbridge
    about: station repairs in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Station repairs in Brackhaven
    about: station repairs in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Station repairs in Sellowby
    about: station repairs in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Station repairs in Dunmarrow
    about: station repairs in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Station funding in Aldmouth
    about: station funding in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Station funding in Corvenham
    about: station funding in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Station funding in Tarnwick
    about: station funding in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Station funding in Quillbridge
    about: station funding in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Station funding in Brackhaven
    about: station funding in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Station funding in Sellowby
    about: station funding in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Station funding in Dunmarrow
    about: station funding in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Station staffing in Aldmouth
    about: station staffing in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Station staffing in Corvenham
    about: station staffing in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Station staffing in Tarnwick
    about: station staffing in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Station staffing in Quillbridge
    about: station staffing in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Station staffing in Brackhaven
    about: station staffing in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Station staffing in Sellowby
    about: station staffing in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Station staffing in Dunmarrow
    about: station staffing in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Station closures in Aldmouth
    about: station closures in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Station closures in Corvenham
    about: station closures in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Station closures in Tarnwick
    about: station closures in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Station closures in Quillbridge
    about: station closures in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Station closures in Brackhaven
    about: station closures in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Station closures in Sellowby
    about: station closures in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Station closures in Dunmarrow
    about: station closures in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Museum repairs in Aldmouth
    about: museum repairs in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Museum repairs in Corvenham
    about: museum repairs in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Museum repairs in Tarnwick
    about: museum repairs in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Museum repairs in Quillbridge
    about: museum repairs in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Museum repairs in Brackhaven
    about: museum repairs in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Museum repairs in Sellowby
    about: museum repairs in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Museum repairs in Dunmarrow
    about: museum repairs in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Museum funding in Aldmouth
    about: museum funding in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Museum funding in Corvenham
    about: museum funding in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Museum funding in Tarnwick
    about: museum funding in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Museum funding in Quillbridge
    about: museum funding in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Museum funding in Brackhaven
    about: museum funding in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Museum funding in Sellowby
    about: museum funding in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Museum funding in Dunmarrow
    about: museum funding in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Museum staffing in Aldmouth
    about: museum staffing in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Museum staffing in Corvenham
    about: museum staffing in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Museum staffing in Tarnwick
    about: museum staffing in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Museum staffing in Quillbridge
    about: museum staffing in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Museum staffing in Brackhaven
    about: museum staffing in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Museum staffing in Sellowby
    about: museum staffing in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Museum staffing in Dunmarrow
    about: museum staffing in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Museum closures in Aldmouth
    about: museum closures in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Museum closures in Corvenham
    about: museum closures in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Museum closures in Tarnwick
    about: museum closures in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Museum closures in Quillbridge
    about: museum closures in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Museum closures in Brackhaven
    about: museum closures in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Museum closures in Sellowby
    about: museum closures in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Museum closures in Dunmarrow
    about: museum closures in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Market repairs in Aldmouth
    about: market repairs in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Market repairs in Corvenham
    about: market repairs in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Market repairs in Tarnwick
    about: market repairs in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Market repairs in Quillbridge
    about: market repairs in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Market repairs in Brackhaven
    about: market repairs in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Market repairs in Sellowby
    about: market repairs in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Market repairs in Dunmarrow
    about: market repairs in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Market funding in Aldmouth
    about: market funding in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Market funding in Corvenham
    about: market funding in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Market funding in Tarnwick
    about: market funding in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Market funding in Quillbridge
    about: market funding in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Market funding in Brackhaven
    about: market funding in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Market funding in Sellowby
    about: market funding in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Market funding in Dunmarrow
    about: market funding in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
- agency: the Works Office
  firm: Ketterby Works
  people: residents
  topics:
  - name: Market staffing in Aldmouth
    about: market staffing in Aldmouth
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Market staffing in Corvenham
    about: market staffing in Corvenham
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Market staffing in Tarnwick
    about: market staffing in Tarnwick
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Market staffing in Quillbridge
    about: market staffing in Quillbridge
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Market staffing in Brackhaven
    about: market staffing in Brackhaven
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Market staffing in Sellowby
    about: market staffing in Sellowby
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
  - name: Market staffing in Dunmarrow
    about: market staffing in Dunmarrow
    facts: [costs rose 12% last year, complaints have doubled]
    plan: review the budget
    remedy: open tenders
