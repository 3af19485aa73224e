"""The words printed on score cards. This is data alone: commas separate spellings.

Case, accents, spaces and punctuation don't count. Each entry has a line for each language, in the
order of `LANGUAGES`.
"""

LANGUAGES = ("en", "de", "sv", "no", "da", "fi", "nl", "fr", "es", "hr")

# fmt: off
BOXES = {
    "ones": (
        "aces, 1s, one, ace",
        "Einser, Einsen, 1er, Einer, Eins",
        "Ettor, 1or",
        "Enere, Ettere, 1ere",
        "Enere, Ettere, 1ere",
        "Ykköset",
        "Enen, Eenen, Eentjes, 1en",
        "Les 1, As, Les As, Total des 1, Total de 1, Somme des 1",
        "Unos, Ases, Uno",
        "Jedinice, Jedinica",
    ),
    "twos": (
        "deuces, 2s, two, deuce",
        "Zweier, Zweien, 2er, Zwei",
        "Tvåor, 2or",
        "Toere, 2ere",
        "Toere, 2ere",
        "Kakkoset",
        "Tweeën, Tweetjes, 2en",
        "Les 2, Deux, Total des 2, Total de 2, Somme des 2",
        "Doses, Dos",
        "Dvojke, Dvice",
    ),
    "threes": (
        "3s, three",
        "Dreier, Dreien, 3er, Drei",
        "Treor, 3or",
        "Treere, Trerere, 3ere",
        "Treere, 3ere",
        "Kolmoset",
        "Drieën, Drietjes, 3en",
        "Les 3, Trois, Total des 3, Total de 3, Somme des 3",
        "Treses, Tres",
        "Trojke, Trice",
    ),
    "fours": (
        "4s, four",
        "Vierer, Vieren, 4er, Vier",
        "Fyror, 4or",
        "Firere, 4ere",
        "Firere, 4ere",
        "Neloset",
        "Vieren, Viertjes, 4en",
        "Les 4, Quatre, Total des 4, Total de 4, Somme des 4",
        "Cuatros, Cuatro",
        "Četvorke, Četvrtice",
    ),
    "fives": (
        "5s, five",
        "Fünfer, Fuenfer, Fünfen, 5er, Fünf",
        "Femmor, 5or",
        "Femmere, Femere, 5ere",
        "Femmere, 5ere",
        "Viitoset, Vitoset, Viitoiset",
        "Vijven, Vijfjes, 5en",
        "Les 5, Cinq, Total des 5, Total de 5, Somme des 5",
        "Cincos, Cinco",
        "Petice",
    ),
    "sixes": (
        "6s, six",
        "Sechser, Sechsen, 6er, Sechs",
        "Sexor, 6or",
        "Seksere, 6ere",
        "Seksere, 6ere",
        "Kuutoset, Kutoset",
        "Zessen, Zesjes, 6en",
        "Les 6, Total des 6, Total de 6, Somme des 6",
        "Seises, Seis",
        "Šestice",
    ),
    "one_pair": (
        "1p, pair, 1 pair, one pair",
        "Ein Paar, 1 Paar, Paar",
        "Ett par, 1 par, Par",
        "Ett par, 1 par",
        "Et par, 1 par",
        "Pari, Yksi pari, 1 pari",
        "Een paar, 1 paar",
        "Paire, Une paire, 1 paire",
        "Pareja, Una pareja, Un par",
        "Jedan par",
    ),
    "two_pairs": (
        "2p, 2 pairs, two pair, 2 pair, two pairs",
        "Zwei Paare, Zwei Paar, 2 Paare, 2 Paar",
        "Två par, 2 par",
        "To par",
        "To par",
        "Kaksi paria, 2 paria",
        "Twee paar, Twee paren, 2 paren",
        "Deux paires, 2 paires, Double paire",
        "Doble pareja, Dos parejas, Dobles parejas, Dos pares, Doble par",
        "Dva para, 2 para",
    ),
    "three_pairs": (
        "3p, 3 pairs, three pair, 3 pair, three pairs",
        "Drei Paare, Drei Paar, 3 Paare, 3 Paar",
        "Tre par, 3 par",
        "Tre par",
        "Tre par",
        "Kolme paria, 3 paria",
        "Drie paar, Drie paren, 3 paren",
        "Trois paires, 3 paires, Triple paire",
        "Tres parejas, Tres pares",
        "Tri para, 3 para",
    ),
    "three_of_a_kind": (
        "3k, 3 of a kind, 3 kind, three kind, 3oak, trips, 3 of kind, three of kind, 3 alike, 3x, "
        "three of a kind",
        "Dreierpasch, 3er Pasch, Drei Gleiche, Drilling, 3 Gleiche",
        "Triss, Tretal, Tre lika, 3 lika, 3-tal",
        "Tre like, 3 like",
        "Tre ens, 3 ens",
        "Kolmoisluku, Kolmosluku, Kolme samaa, 3 samaa, Kolmiluku",
        "Drie gelijke, 3 gelijke, Drie dezelfde, 3 dezelfde, Drie gelijken, 3 gelijken, "
        "Drie van een soort, 3 van een soort, Drie van dezelfde, 3 van dezelfde, "
        "Drie keer hetzelfde",
        "Brelan, 3 identiques",
        "Trío, Tres iguales, 3 iguales, Tercia, Pierna, Tres del mismo tipo, 3 del mismo tipo, "
        "Tres de un tipo, 3 de un tipo, Tres de una clase, 3 de una clase, 3 del mismo número",
        "Tris, Triling, Tri iste",
    ),
    "four_of_a_kind": (
        "4k, 4 of a kind, 4 kind, four kind, 4oak, quads, 4 of kind, four of kind, 4 alike, 4x, "
        "four of a kind",
        "Viererpasch, 4er Pasch, Vier Gleiche, Vierling, 4 Gleiche",
        "Fyrtal, Fyra lika, 4 lika, 4-tal",
        "Fire like, 4 like",
        "Fire ens, 4 ens",
        "Neloisluku, Nelosluku, Neljä samaa, 4 samaa, Neliluku",
        "Vier gelijke, 4 gelijke, Vier dezelfde, 4 dezelfde, Vier gelijken, 4 gelijken, Carré, "
        "Vier van een soort, 4 van een soort, Vier van dezelfde, 4 van dezelfde, "
        "Vier keer hetzelfde",
        "Carré, 4 identiques",
        "Póker, Póquer, Cuatro iguales, 4 iguales, Cuatro del mismo tipo, 4 del mismo tipo, "
        "Cuatro de un tipo, 4 de un tipo, Cuatro de una clase, 4 de una clase, 4 del mismo número",
        "Poker, Kare, Četiri iste",
    ),
    "five_of_a_kind": (
        "5k, 5 of a kind, 5 kind, 5oak, five of a kind, 5 of kind, five of kind",
        "Fünferpasch, 5er Pasch, Fünf Gleiche, 5 Gleiche",
        "Femtal, Fem lika, 5 lika, 5-tal",
        "Fem like, 5 like",
        "Fem ens, 5 ens",
        "Viisi samaa, 5 samaa, Viitoisluku, Viisiluku",
        "Vijf gelijke, 5 gelijke, Vijf dezelfde, 5 dezelfde, Vijf gelijken, 5 gelijken, "
        "Vijf van een soort, 5 van een soort, Vijf van dezelfde, 5 van dezelfde",
        "5 identiques",
        "Repóker, Cinco iguales, 5 iguales, Cinco del mismo tipo, 5 del mismo tipo, "
        "Cinco de un tipo, 5 de un tipo, Cinco de una clase, 5 de una clase, 5 del mismo número",
        "Pet istih",
    ),
    "full_house": (
        "fh, full house",
        "Volles Haus",
        "Kåk, Fullt hus",
        "Hus, Fullt hus, Hytte",
        "Hus, Fuldt hus",
        "Täyskäsi, Mökki",
        "Vol huis, Volle bak",
        "Full, Main pleine",
        "Full, Casa llena, Ful",
        "Ful",
    ),
    "small_straight": (
        "ss, sm straight, s straight, small str, sm str, little straight, low straight, "
        "small straight, short straight, sml straight",
        "Kleine Straße, Kl. Straße",
        "Liten stege, Lilla stegen, Liten straight",
        "Liten straight, Liten rekke",
        "Lille straight, Lav straight, Lav, Lille",
        "Pieni suora, Pikkusuora",
        "Kleine straat, Kl. straat, Kleine reeks, Kleine serie, Korte straat",
        "Petite suite, Pte suite",
        "Escalera pequeña, Escalera menor, Escalera corta, Escalera chica, Pequeña escalera, "
        "Escalerilla, Escalera baja, Secuencia corta, Secuencia pequeña, Secuencia menor",
        "Mala skala, Mala kenta",
    ),
    "large_straight": (
        "ls, lg straight, l straight, lrg straight, large str, lg str, big straight, "
        "long straight, high straight, large straight",
        "Große Straße, Gr. Straße",
        "Stor stege, Stora stegen, Stor straight",
        "Stor straight, Stor rekke",
        "Stor straight, Høj straight, Høj",
        "Iso suora, Suuri suora",
        "Grote straat, Gr. straat, Grote reeks, Grote serie, Lange straat",
        "Grande suite, Gde suite",
        "Escalera grande, Escalera mayor, Escalera larga, Gran escalera, Escalera alta, "
        "Secuencia larga, Secuencia grande, Secuencia mayor, Secuencia completa",
        "Velika skala, Velika kenta",
    ),
    "full_straight": (
        "fs, full straight",
        "Volle Straße",
        "Full stege, Hel stege",
        "Full straight",
        "Royal, Fuld straight",
        "Täyssuora",
        "Volle straat",
        "Suite complète",
        "Escalera completa, Secuencia completa",
        "Puna skala",
    ),
    "villa": ("villa, castle", "Haus", "Villa", "", "", "Superkäsi", "", "", "", ""),
    "tower": (
        "tower", "Turm", "Torn", "Tårn", "Tårn", "Torni", "Toren", "", "Torre",
        "Toranj",
    ),
    "chance": (
        "choice, chance",
        "Chance",
        "Chans",
        "Sjanse",
        "Chancen",
        "Sattuma",
        "Kans, Vrije keus, Vrije keuze",
        "Chance",
        "Azar, Libre, Oportunidad, Suerte, Comodín, Casualidad, Elección",
        "Šansa",
    ),
    "yahtzee": (
        "y, yahtzee, yacht, yatzy, yatzee, yahtzy",
        "Kniffel",
        "Yatzy",
        "Yatzy",
        "Yatzy",
        "Yatzy, Jatsi",
        "Topscore",
        "Yams, Yam",
        "Generala",
        "Jamb",
    ),
}

# These name a box only when they stand alone: "Two Pairs" is not Twos with a hint.
ONLY_ALONE = (
    "one, two, three, four, five, six",
    "Eins, Zwei, Drei, Vier, Fünf, Sechs",
    "",
    "",
    "Lav, Lille, Høj",
    "",
    "",
    "As, Deux, Trois, Quatre, Cinq, Full",
    "Uno, Dos, Tres, Cuatro, Cinco, Seis",
    "",
)

# The faces from 1 to 6. As a sheet's label, one stands for its upper box.
NUMBERS = (
    "one, two, three, four, five, six",
    "Eins, Zwei, Drei, Vier, Fünf, Sechs",
    "Ett/En, Två, Tre, Fyra, Fem, Sex",
    "En/Ett, To, Tre, Fire, Fem, Seks",
    "En/Et, To, Tre, Fire, Fem, Seks",
    "Yksi, Kaksi, Kolme, Neljä, Viisi, Kuusi",
    "Een, Twee, Drie, Vier, Vijf, Zes",
    "Un, Deux, Trois, Quatre, Cinq, Six",
    "Uno, Dos, Tres, Cuatro, Cinco, Seis",
    "Jedan, Dva, Tri, Četiri, Pet, Šest",
)

# What a check box holds.
TRUE = (
    "true, yes", "wahr, ja", "sant, sann, ja", "sann, sant, ja", "sand, sandt, ja",
    "tosi, totta, kyllä", "waar, ja", "vrai, oui", "verdadero, cierto, sí", "točno, da",
)
FALSE = (
    "false, no", "falsch, nein", "falskt, falsk, nej", "usann, usant, nei", "falsk, nej",
    "epätosi, ei", "onwaar, nee", "faux, non", "falso, no", "netočno, ne",
)

# What an open box may hold, in place of nothing.
OPEN = (
    "open, empty, blank, free", "offen, frei, leer", "öppen, ledig", "åpen, ledig", "åben, ledig",
    "avoin, tyhjä, vapaa", "open, leeg, vrij", "ouvert, ouverte, vide, libre",
    "abierto, abierta, vacío, vacía, libre",
    "slobodno, prazno",
)

# A column's weight, in a game of several columns.
WEIGHTS = (
    "single, double, triple", "einfach, doppelt/zweifach, dreifach", "enkel, dubbel, trippel",
    "enkel, dobbel, trippel", "enkelt, dobbelt, tredobbelt", "yksinkertainen, tupla, tripla",
    "enkel, dubbel, driedubbel", "simple, double, triple", "simple/sencillo, doble, triple",
    "jednostruko, dvostruko, trostruko",
)

DIFFERENCE = (
    "difference, diff", "Differenz", "differens, skillnad", "differanse", "forskel", "erotus",
    "verschil", "différence, écart", "diferencia", "razlika",
)

# Like the names of the Yahtzee box, these may be a box or a sheet's title.
OTHER_GAMES = ("Maxi Yatzy", "Kismet", "Crag", "Yamb")

# Boxes that go by another box's words.
SAME_WORDS = {
    "little_straight": "small_straight",
    "big_straight": "large_straight",
    "choice": "chance",
    "yacht": "yahtzee",
    "yatzy": "yahtzee",
    "maxi_yatzy": "yahtzee",
}

# The rest are single words, which may stand anywhere in a label or heading.
HEADINGS = {
    "bonus": (
        "bonus, bonuses", "Bonus, Bonuspunkte", "bonus", "bonus", "bonus", "bonus, hyvitys",
        "bonus, bonuspunten", "bonus, prime", "bono, bonificación, prima", "bonus",
    ),
    "extra": (
        "extra, additional", "Zusatz, weitere", "extra", "ekstra", "ekstra", "lisä", "extra",
        "supplémentaire, supplémentaires", "adicional, adicionales", "dodatni",
    ),
    "grand_total": (
        "grand, grandtotal, final",
        "Endsumme, Endergebnis, Endstand",
        "slutsumma, totalsumma",
        "sluttsum, totalsum",
        "slutsum",
        "loppusumma, lopputulos",
        "eindtotaal, eindscore, generaal",
        "général",
        "gran",
        "sveukupno",
    ),
    "total": (
        "total, totals, subtotal, subtotals, sum, totalscore, uppertotal, lowertotal",
        "Summe, Zwischensumme, Gesamt, Gesamtsumme, Gesamtpunkte, Gesamtpunktzahl",
        "summa, delsumma, totalt, totalpoäng, slutpoäng",
        "sum, delsum, totalt, poengsum, sammenlagt",
        "sum, ialt, subtotal, mellemsum, samlet",
        "summa, välisumma, yhteensä, yht, kokonaispisteet",
        "totaal, subtotaal, som",
        "total, totaux, somme, soustotal",
        "total, totales, suma",
        "zbroj, zbir, ukupno",
    ),
    "result": (
        "result, results, outcome", "Ergebnis, Resultat", "resultat", "resultat", "resultat",
        "tulos", "uitslag, resultaat", "résultat", "resultado", "rezultat",
    ),
    "section": (
        "upper, lower, top, bottom, section, part",
        "oben, unten, obere, oberer, oberen, untere, unterer, unteren, Teil",
        "övre, nedre, undre",
        "øvre, nedre",
        "øverste, nederste",
        "yläosa, alaosa, yläkerta, alakerta",
        "boven, onder, bovenste, onderste, deel, helft",
        "supérieur, supérieure, inférieur, inférieure",
        "superior, inferior, sección",
        "gornji, donji, dio",
    ),
    "points": (
        "score, points, pts, value, worth, max, maximum, possible",
        "Punkte, Punktzahl, Wert", "poäng, värde", "poeng, verdi", "point, værdi", "pisteet, arvo",
        "punten, waarde", "points, valeur", "puntos, puntuación, valor", "bodovi, poeni",
    ),
    "player": (
        "player, players, name, names", "Spieler, Spielerin, Spielername, Namen", "spelare, namn",
        "spiller, spillere, navn", "spiller, navn", "pelaaja, pelaajat, nimi",
        "speler, spelers, naam", "joueur, joueurs, nom, prénom", "jugador, jugadores, nombre",
        "igrač, igrači",
    ),
    "box": (
        "box, boxes, category, categories, combination", "Feld, Kategorie, Kombination",
        "kategori", "kombinasjon", "kategori", "yhdistelmä", "categorie, combinatie",
        "figure, figures, combinaison, case", "categoría, jugada, combinación",
        "polje, kombinacija",
    ),
    "game": (
        "game, round", "Spiel, Runde", "spel, omgång", "spill", "spil", "peli, kierros", "ronde",
        "partie, jeu, manche", "juego, partida, ronda", "partija, igra",
    ),
    "number": (
        "no, nr, num, number, id", "Nummer", "", "", "", "nro", "", "numéro", "número",
        "broj",
    ),
    "about": (
        "date, time, timestamp, rank, place, team, status, type, winner, seed, duration",
        "Datum, Zeit, Uhrzeit, Platz, Rang, Mannschaft, Sieger, Gewinner",
        "tid, plats, placering, lag, vinnare",
        "dato, plass, plassering, vinner",
        "plads, hold, vinder",
        "päivä, päivämäärä, pvm, aika, sija, joukkue, voittaja",
        "tijd, plaats, winnaar",
        "heure, classement, équipe, gagnant",
        "fecha, hora, puesto, equipo, ganador",
        "vrijeme, pobjednik",
    ),
    "note": (
        "how, scoring, description, rule, rules, note, notes, comment, comments, remark, remarks, "
        "hint, hints",
        "Wertung, Beschreibung, Regel, Regeln, Anleitung, wird, Bemerkung, Bemerkungen",
        "beskrivning, förklaring, kommentar, kommentarer, regler, räknas, hur, poängberäkning",
        "beskrivelse, merknad, hvordan",
        "beskrivelse, noter",
        "kuvaus, säännöt, pisteytys, huom",
        "puntentelling, omschrijving, uitleg, opmerking, opmerkingen",
        "règle, règles, calcul, remarque, remarques",
        "cómo, descripción, reglas, nota, notas",
        "napomena, opis, pravila",
    ),
}
# fmt: on
