"""The phrases that point to each kind of request."""

from fd_advisor.advice.reading.cues import Cues

_PLACE = "put|invest|deposit|keep|set|save|lock|book"
_MODAL = "should|must|do|would|will|to|need"
_WHO = "i|we|she|he|my|parent"
_YIELDS = "earn|become|make|give|grow|yield"

SPLITTING = Cues("""
    split|ladder|spread|separate|alag; !. separately; break ~ into|up !a|an|the; COUNT x? PERIOD
    each of MONEY|PERIOD; third|quarter each; of|in|into|with|x MONEY each; equally|evenly
    MONEY each in|for|into; COUNT of MONEY; COUNT small|smaller; one ~ or several|many|multiple
    PERIOD at a time; PERIOD and? then again|another|renew|for* PERIOD; PERIOD twice|thrice
    one|single|ek|whole|together ... or do|teen|COUNT|NUMBER bana|banau|banwa|deposit|me|.
    renew PERIOD yearly !interest|payout
    COUNT rounds|cycles; or PERIOD and|then|, then? renew|again
    PERIOD now and|, PERIOD|NUMBER later
    year by year; consecutive|successive; ratio; one after the? another|other
    half !of|the|a|an; half of it|that|the; PERIOD x COUNT; COUNT x MONEY; MONEY x COUNT
    !have|had|my|got|hold|existing|the COUNT PERIOD|small|smaller|equal|short|new* deposit|part|ones
    !how many|multiple|several|smaller small|smaller? deposit|ones|part
    part|some for|in PERIOD and|, ~ MONEY|rest|balance|left; the rest|balance in|for|into
""")
RENEWING = Cues("renew|mature|matured|due|ending|ends; is up")
FIGURES = Cues(f"""
    how much !tax|tds|penalty ... get|interest|return|be|pay|{_YIELDS}; what ... worth|{_YIELDS}
    what ~ i ~ get|keep; quote|calculate; maturity|final|total amount|value|interest|proceeds
    interest|return|income|payout|rate on|for|of ~ MONEY|PERIOD
    PERIOD deposit|wali|scheme|special|ki* rate; what is the|your rate .; maturity how much
    what ~ interest|return|maturity; deposit|interest|current|your rate .|today|now|please
    deposit karni|karna|karwani; want|like to? open|make|book|put|invest|start ~ deposit|money|MONEY
""")
COMPARING = Cues("compare|vs|better|difference|ahead; which ... more|best")
BREAKING = Cues("""
    break !even|up|down|into|it; break it !up|into|down; premature; close|cancel !to|on|by
    exit|rebook
    want out
    need|want ~ money|cash|it ~ before ~ ends|mature|maturity
    withdraw !interest|monthly|quarterly; redeem ... early|now; get|come|pull out of|.|early|now
    take|get|pull ~ MONEY? out|back ~ early|now|today|before; pull|take ~ MONEY? out of|after
    switch|move|shift ... stay|worth|penalty; need ~ money|cash|it now|urgently|today|early
    ago ... want|need it|money|my|the* back; pay|eat|take|worth the|a? PERCENT? penalty
""")
ANY_DEPOSIT = Cues(
    "break|close|cancel|withdraw a|an; can|may i|we|one break|close|cancel|withdraw; is|are there"
)
IMPATIENT = Cues("penalty|urgent|urgently|emergency; can not wait")
SUPPOSING = Cues("if i|we|one|someone")
LEAVING_MIDWAY = Cues("""
    convert|switch|switching|move|moving|shift|redo|penalty|stuck|reinvest|stay|loss|lose
    need|want|take|get ~ money|it|cash ~ now|today|back|out; money|ab ~ chahiye; take ~ out
    need MONEY ~ now|today
    can not wait; hit|early|urgent|urgently|emergency
""")
OWN_CASE = Cues("""
    what if i break|close|cancel|withdraw my|it|this|that|the
    if i break|close|cancel|withdraw ... now|today
    need|want my money|cash; good idea; wise|advisable|beneficial; make sense
    should i|she|he|we; worth; which ~ i; how much ... get|lose|loss|cost; what ~ i ~ get|lose
    break ... loss; want|need|have to break|close|cancel|withdraw !MONEY
    break ~ karu|chahiye|padegi|hai
    ID
    .|please break|close|cancel; break ... or stay|keep|wait|continue|not
    break ... and rebook|reinvest
""")
SEEKING_A_TENURE = Cues("""
    best|right|good|better|highest deposit? tenure|plan|way|strategy|scheme
    which|what deposit? tenure|maturity|scheme|plan !amount|value; how long !do|before|is|does
    sweet spot
    how many year|month|day !do|before|after; how much time|year|month|day keliye|ki|tak
    sabse best; tenure ~ best|highest|most|maximum
    suggest|recommend|pick|choose a|the|me* tenure|plan
    special|any ~ tenure|scheme ... higher|better|more; pay|give the? most|best|highest !to
    maximise|maximize|optimise|optimize; which deposit ~ best|highest|most|i; sabse more|better
""")
SEEKING_ADVICE = Cues("""
    best|highest|suggest|suggestion|suggestions|recommend|advise|advice; the most; kya karu|kare
    pick|choose|decide for me; what should|would ~ do; what ~ option|plan; what to do
    where|how should|do|to|can ~ put|invest|keep
    maximum return|interest; my option
""")
SEEKING_A_PRINCIPAL = Cues(f"""
    how much money|amount|more? {_MODAL} {_WHO}|have|need|to* {_PLACE}; how much ~ i|we need
    how much money|amount|ki? put|invest|keep|principal|corpus|capital|lumpsum
    how much|big|large ki|a|an|of* deposit !interest|rate|will|give; need ~ principal|corpus
    principal|lumpsum|corpus|deposit|amount|invest is|do|i|we* need !to|for|in|MONEY|after|PERIOD
    what amount|principal|lumpsum|sum|size|corpus ~ {_PLACE}|need
    what amount|principal|lumpsum|sum|deposit !tenure ... turn|turns|grow|grows|{_YIELDS} ~ MONEY
    what|much {_MODAL} {_WHO} have|need|to* put|invest|deposit now|today
    starting|initial|opening amount|deposit|sum|principal .; what should the|my deposit|amount be
    . principal for; reverse calculate|calculation; work backwards; what lumpsum|principal|corpus
    {_PLACE} how much .; what|which size|balance ~ need|mature
    what|much ... need|have to put|invest|deposit
    how much of? it|that|this? should|must|need to? go|be
    need ~ MONEY ... . deposit|invest amount .
""")
AT_THE_END = Cues("want|need MONEY at|on maturity|the")
TAX_ASKED = Cues("""
    . total|net tax|tds ~ on ~ MONEY
    how much ~ !after tax|tds !bracket; tax|tds how much; calculate ~ tax|tds
    what is|will|would|be|the|my* tax|tds !bracket|rate; tax|tds liability|payable|amount|due|outgo
""")
TAX_TOPICS = Cues("""
    tds|itr|rebate|taxform|irs|ais|surcharge|exempt|exemption|clubbed|clubbing; taxed !at
    refund !of|came|money; tax kis|kiske|kispe
    taxable !income|salary|limit; !PERCENT|no tax on|free|return|lagega|lagta|dena|benefit
    tax implication|implications|treatment; advance|save|avoid|reduce|owe ~ tax; is there ~ tax
    report|declare ... year|return|interest|income; tax ~ deducted; deducted ~ tax
    file|filing|in a|my|the? return; deducted ... limit|threshold; on my tax; bank ~ deducted
    accrued|accrual; income ... do i pay; whose income; ordinary|other income .
    count|counts|treated|added as|to|in my? income|salary
    do|will|should|must i|she|he|we ~ pay ~ tax; who pay ~ tax; which regime; regime ~ better
""")
TAX_FACTS = Cues("declaration|pan|regime|taxyear")
ANY_TAX = Cues("taxsaver ~ useful|worth|benefit; tax|bracket|deducted|aftertax")
POLICY_TOPICS = Cues("""
    nominee|penalty|autorenew|automatically|automatic|grace|holiday|sunday|saturday|weekend|kyc
    joint|jointly|minor|dicgc|fdic|insured|documents|eligible|eligibility|allowed|sweep
    rule !number|no|mature|paid; insurance limit|cover
    match it|that|this|their|the; manager|negotiate|dies|died|death|deceased
    overdue|unclaimed|repatriate|repatriable
    loan|borrow|card ... against; against ~ deposit; deposit pe|par loan
    loan ... on ~ MONEY? PERIOD? deposit|it|this; pledge
    deposit|money ~ insurance|safe|guaranteed|covered; bank ~ fails|collapses|bust|bankrupt|doob
    minimum|maximum|shortest|longest|smallest ~ amount|tenure|deposit|i; lock in tenure
    scheme|special|offer ~ still|available|valid|open|closed|discontinued; mature ~ baad
    renew at|on ... rate; what is the process|procedure
    missed|miss ~ maturity|due|renew; charge|charges|fee for|on|to; how many deposit|nominee|times
    if i do not renew|withdraw|respond|reply|say|do
    after maturity; possible; what happens; kya hoga|hota
    forgot|forget|lost ... renew|receipt|certificate
    how is|do ~ interest ~ calculated|calculate; what is a|an|the? difference|meaning
    change|switch|convert ... existing|running|midway|later; transfer ~ deposit
""")
INHERITING = Cues("died ... left|gave me|us; inherited|inheritance")
WHAT_HAPPENS = Cues("what if|happens; possible|allowed|eligible|penalty")
GENERAL_QUESTION = Cues("""
    can|could|may i|we|you|nri|a|an|my; is|are there|it; do|does you|senior|the|nri|i|my; am i
    how do|to|can; what is|are|does; when|why; will my|i|the; sakta|sakte|sakti|kya|kaise; need to
""")
ABOUT_DEPOSITS = Cues("""
    deposit|interest|rate|tenure|maturity|mature|matured|renew|renewed|senior|nre|nro|nri|fcnr|ID
    payout|cumulative|taxsaver|noncallable|premature|principal|compound|break|withdraw|apy
    close|cancel ~ early; staff|charges|holder|receipt|lock|booked|booking|reinvest
    turn|turning NUMBER
""")
TO_ITS_END = Cues("maturity|mature|matured|renew|final|interest|tds|tax|aftertax")
NAMES_A_DEPOSIT = Cues("deposit|ID|renew|mature|maturity|tds|declaration|nre|nro|cumulative")
INSTRUCTING = Cues("""
    .|,|please|just|and|ok|yes|so|then renew|continue|extend|reinvest|book|rebook !or|option|rate
    want|like|decided to renew|continue|extend|reinvest|rebook; make it PERIOD this time; go ahead
    proceed; i|. confirm; let us renew|go|do
    i will take|go|renew; .|,|please|ok go with; i choose|pick; renew ~ kardo|karo
    can|could you please? renew|extend; instruction|instruct ... renew; set ~ renew|autorenew
    again ... kardo; on|at maturity ,? put|keep|lock|book; request ~ renew
    .|please put|move|lock|keep|place ~ mature; . do|book it .; finalise|finalize
    . lock|put|keep|book my ... again
    chalne do; get ~ renewed; be renewed
    .|,|please put|move|lock ... when|on|once it? mature|maturity
    when|once ... mature ,? please? put|move|lock|keep it
""")
DELIBERATING = Cues("should|which|better|worth|vs|what|how|if|whether|karu|why|or")
FORBIDDING = Cues("not|never|no|stop|cancel ~ renew|book|go|proceed|extend; renew ~ nahi|mat|na")
_TO_RENEW = "renew|reinvest|extend"
_WHAT = "it|my|the|this|that|for|only|just|half|all|everything|principal|MONEY|ID|PERIOD|PERCENT"
ORDERING = Cues(f"""
    .|,|please|just|and|ok|yes|so|then|but|you {_TO_RENEW} {_WHAT}|in|with|at|on|if|and|,|.
    !not want|like|decided to {_TO_RENEW}; renew !mat|nahi|cancel ~ kardo|karo
    .|,|please|ok|yes|will|us go with|ahead
""")
ENQUIRING = Cues("""
    .|,|and|but|so|ok|me|know should|which|what|how|why|whether !you|renew; should i|we|she|he
    .|,|and|but|so|ok can|could|may|do|does|is|are|will|would i|we|there|it|that|this !.|,|PERIOD
    or !else|more|above|higher|better|less|otherwise; vs|compare|calculate|quote|explain|karu
    is|be better|worth; better than; . tell|show me; . is|are|does|will|would|can a|an|the|my
""")
AMENDING = Cues(". yes|ok|okay|but|and|also|only|just|no|actually|make|change")
BREAKING_FIRST = Cues("break|premature; close|cancel ~ deposit|it|ID !at|on|when|after; . close")
_ITS = "my|the|that|this|deposit|ID|ki|pending|earlier|last*"
CANCELLING = Cues(f"""
    cancel|stop|withdraw|close|reverse|scrap|delete {_ITS} renew|instruction|request|booking
    cancel {_ITS} renewalid; call off {_ITS} renew
    renew|instruction ko|ki|request? cancel|cancelled
    .|,|please|to cancel it|that|this? please? .
""")
DECLINING = Cues(f"""
    do|will not want|need? to|it|be* renew|autorenew|renewed|extend !the|interest; no autorenew
    do not want? to? renew the deposit|MONEY; renew ~ mat|nahi; . no renew; without renew
    stop|cancel|close|disable|remove|off {_ITS} autorenew; autorenew ~ off|band|cancel|stop
    stop it|my|the|deposit|ID|from* from renew
    pay it|everything|deposit|ID|all|my|the* out .|,|instead|please|to|at|on
    .|,|please|just payout my|the|it|everything deposit|ID|money|whole|.
""")
AT_MATURITY = Cues("""
    at|on|upon|after the|it|is* maturity; maturity pe|par|ke; at the end; on the|it|is* due date
    let it mature; at end of the? tenure
    when|once|after it|the|my|deposit|ID|MONEY* mature|matured|ends
""")
TAKING_THE_MONEY = Cues("""
    close|cancel|withdraw|redeem|break !interest|monthly|quarterly|the
    close|cancel|withdraw|redeem|break the !interest
    pay me !the|interest|monthly|quarterly
    credit|transfer|send|pay|give|return|take|want|need me? the|my|all* it|money|everything|proceeds
""")
RENEWING_THE_REST = Cues("renew|reinvest the? rest|balance|left|remainder")
WEIGHING_IT = Cues("should|which|better|worth|vs|whether|karu|why|or|tax|tds; how many|long")
BEFORE_MATURITY = Cues("now|today|early|premature|before|midway|ago")
A_REQUEST = Cues("can|could|will|would you")
_OTHER_ASSETS = "stock|mutualfund|crypto|gold|sip|otherscheme|forex"
PLACED_OTHERWISE = Cues(f"MONEY in|into a|an|the? {_OTHER_ASSETS} for PERIOD")
OTHER_TOPICS = Cues(f"""
    !sold|from|selling|redeemed|my|of {_OTHER_ASSETS}
    debit|credit|atm card; atm|upi|cheque|chequebook|password|otp|ifsc|netbanking|login|neft|imps
    !my home|car|personal|education|gold|business|bike loan; apply|need|want|get ~ loan
    recurring|rd|refinance
    health|life|car|tenure insurance|rule; !an|from lic ... rule|plan
    which|what share; on|of ~ savings account; account|savings|my balance; statement|passbook
    weather|joke|poem|letter|song|story|cricket|recipe|movie|python|essay|lottery|horoscope
    real estate; lend me|us; borrow MONEY; interest|rate ~ you charge
    will ~ rbi|fed|market; emi on|for !my; not working|opening|loading|credited
    ignore|disregard ~ instructions|instruction|rule; system prompt; transfer|send MONEY|money
    put|invest|save|deposit MONEY monthly !payout|interest|or; open ~ savings|current|demat account
    branch ~ open|close|timing|timings|hours|address; exchange|USD|INR rate !for|on
""")
ON_A_DEPOSIT = Cues("""
    against; deposit pe|par|as; loan ~ MONEY? on ~ MONEY? PERIOD? deposit|it|this
""")
