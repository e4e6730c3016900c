# Anchors that the website once had, and where each now leads. Add a line when you rename a
# heading, a figure or an exercise, so that links to it keep working.
references:
  id1: references
  id2: agresti2007
  id3: agresti2010
  id4: ai2003
  id5: allison1999
  id6: allison2012
  id7: altman2006
  id8: alvarez1995
  id9: berkson1944
  id10: berry2010
  id11: bickel1975
  id12: brant1990
  id13: brown2001
  id14: cheng2007
  id15: cinelli2024
  id16: dalal1989
  id17: davies1998
  id18: efron1993
  id19: firth1993
  id20: foremanmackey2013
  id21: fox2006
  id22: gelman2007
  id23: gelman2008
  id24: hainmueller2014
  id25: hanmer2013
  id26: harrell2022
  id27: hauck1977
  id28: heinze2002
  id29: hellevik2009
  id30: ho2008
  id31: karlson2012
  id32: keele2006
  id33: king2000
  id34: koenker1981
  id35: koenker2001
  id36: liddell2018
  id37: long2000
  id38: long2021
  id39: madsen1976
  id40: mccullagh1980
  id41: mood2010
  id42: morris2019
  id43: moser2004
  id44: mroz1987
  id45: nelder1972
  id46: peterson1990
  id47: radelet1991
  id48: rainey2016
  id49: schwartz1999
  id50: uanhoro2018
  id51: vancalster2019
  id52: vandengoorbergh2022
  id53: williams2016
  id54: wood2017
04-interpreting-coefficients:
  ex-decade-odds-ratio: ex-fifteen-years-older
  ex-college-average-effect: ex-two-children-effect
  ex-distance-contrast: ex-high-arsenic-contrast
10-ordinal-logit:
  ex-ordinal-tower-influence: ex-ordinal-terrace-influence
  ex-ordinal-interaction: ex-ordinal-terrace-influence
06-curves-and-interactions:
  ex-second-difference-wells: ex-second-difference-walk
08-the-latent-variable:
  ex-collapsed-odds-ratio: ex-collapse-a-trial
09-multinomial-logit:
  ex-multinomial-count: ex-multinomial-six-regions
  ex-multinomial-by-hand: ex-part-time-by-hand
12-the-dichotomization-pitfall:
  ex-pressure-cut: ex-very-high-pressure
13-keep-the-outcome-continuous:
  ex-usual-errors-fail: ex-usual-errors-coverage
15-contingency-tables:
  ex-fisher-nine-cases: ex-fisher-smokers
18-survey-samples:
  ex-canada-religion-gap: ex-religion-within-provinces
