# `quip lines import` writes this file anew, so comments in it do not last.
translations:
  pl:
    idle#10848c00:
      source: Quiet, isn't it?
      text: Cicho, prawda?
    idle#a0f74574:
      source: My feet have stopped reporting in.
      text: Moje stopy przestały się meldować.
    idle#1c020332:
      source: I miss traffic.
      text: Tęsknię za korkami.
    idle#bf06cf22:
      source: I've run out of things to say.
      text: Skończyły mi się tematy.
    idle_rain#c832a865:
      source: Lovely. The end of the world, and it's damp.
      text: Cudownie. Koniec świata, i jeszcze mokro.
    idle_rations#bc068e5b:
      source: At this rate we have food for {= days_of_food(get("world.alive"))} days. I rounded down.
      text: W tym tempie dni z jedzeniem zostało nam {= days_of_food(get("world.alive"))}. Zaokrągliłem w dół.
    first_meal#153882a6:
      source: First thing you'll eat when we're out of this. Go.
      text: Pierwsza rzecz, jaką zjecie, kiedy to się skończy. Już.
    meal_mara#e1844b84:
      source: Anything that didn't come out of a tin.
      text: Cokolwiek, byle nie z puszki.
    meal_otis#c6d53d23:
      source: Toast. With my own honey, on my own step.
      text: Grzankę. Z własnym miodem, na własnym progu.
    meal_anyone#46445679:
      source: Chips. A bathtub of chips.
      text: Frytki. Wannę frytek.
    judge_the_meal#f14c35f2:
      source: Dream big, {from}.
      text: Mierzysz wysoko, {from}.
    bee_story#5c898124:
      source: Now, where was I? The bees.
      text: Na czym to ja skończyłem? Pszczoły.
    bee_story#b671bb80:
      source: Did you know that a hive can tell when one of its own is sick?
      text: Wiedzieliście, że ul poznaje, kiedy jedna ze swoich choruje?
    bee_story#752e27ae:
      source: The sick one leaves. Nobody makes her. She just walks out, so the rest will be safe.
      text: Chora odchodzi. Nikt jej nie zmusza. Po prostu wychodzi, żeby reszta była bezpieczna.
    bee_story#677ae620:
      source: I used to think that was the saddest thing in nature.
      text: Kiedyś myślałem, że to najsmutniejsza rzecz w przyrodzie.
    bee_story#90dcada4:
      source: Now I think it's rather good manners.
      text: Teraz myślę, że to raczej dobre wychowanie.
    pick_a_route#ec25596a:
      source: Two ways to the pier. Streets or sewers?
      text: Na molo są dwie drogi. Ulice czy kanały?
    ask_about_sewers:
      source: What's down in the sewers?
      text: Co jest w kanałach?
    take_streets:
      source: The streets.
      text: Ulice.
    take_sewers:
      source: The sewers.
      text: Kanały.
    let_mara_pick:
      source: You're the captain.
      text: Ty tu jesteś kapitanem.
    describe_sewers#17b2b147:
      source: Fewer zombies. More of everything else.
      text: Mniej zombie. Więcej całej reszty.
    route_chosen#f43dad12:
      source: The {world.route} it is.
      text: A więc {world.route, select, sewers {kanały} other {ulice}}.
    value:world.route:undecided:
      source: undecided
      text: nie wiadomo
    value:world.route:streets:
      source: streets
      text: ulice
    value:world.route:sewers:
      source: sewers
      text: kanały
    talk_mara_trusts#aea2c2bc:
      source: There's a job on my boat for you, after. The pay is terrible.
      text: Potem znajdzie się dla ciebie robota na moim promie. Płaca jest fatalna.
    talk#373c854f:
      source: Walk and talk, {from}.
      text: Mów w marszu, {from}.
    lines:oaths#f35e10fa:
      source: Oh, come on!
      text: No bez przesady!
    lines:oaths#64752e62:
      source: Not today. Not today!
      text: Nie dzisiaj. Nie dzisiaj!
    lines:oaths#8ab6680b:
      source: You have got to be joking!
      text: To chyba jakiś żart!
    zombie#d4aede91:
      source: Zombie!
      text: Zombie!
    zombie#f5313e71:
      source: We've got company.
      text: Mamy towarzystwo.
    zombie#71bcb4c9:
      source: One of them, up ahead.
      text: Jeden z nich, przed nami.
    zombie_far#1ebff171:
      source: One, way out. Hasn't seen us.
      text: Jeden, daleko. Nie widzi nas.
    zombie_far#e7e139f3:
      source: Keep it down. Straggler, {distance} metres.
      text: "Ciszej. Maruder, {distance, plural, one {# metr} few {# metry} many {# metrów} other {# metra}}."
    zombie_close#44b614dd:
      source: Right on top of us!
      text: Jest tuż przy nas!
    zombie_close#fc8586f2:
      source: Back! Get back!
      text: Do tyłu! Cofnąć się!
    brag#9738d9c8:
      source: A zombie. Don't worry, I can handle this.
      text: Zombie. Spokojnie, dam sobie radę.
    zombie_otis_knows_him#8dd9359b:
      source: That's Gary Pell. I gave him a C. It seems unkind now.
      text: To Gary Pell. Postawiłem mu trójkę. Teraz wydaje się to okrutne.
    zombie_june#4264ecc1:
      source: Dibs.
      text: Zaklepuję.
    zombie_june#4766e140:
      source: Ooh, a pedestrian.
      text: O, pieszy.
    zombie_no_ammo#3fd16b85:
      source: Zombie, and I'm down to {ammo}. Somebody else's turn.
      text: "Zombie, a ja {ammo, plural, =0 {nie mam już naboi} one {mam jeden nabój} few {mam # naboje} many {mam # naboi} other {mam # naboju}}. Kolej na kogoś innego."
    mock#c01ac694:
      source: Sure you can, {from}.
      text: Jasne, że dasz, {from}.
    mock#65d015fe:
      source: It's the shotgun that can handle it, {from}.
      text: To strzelba da sobie radę, {from}.
    mock_tally#12d99d9c:
      source: That's {world.brags} times you've said that. I keep a log.
      text: "{from->gender, select, female {Powiedziałaś} other {Powiedziałeś}} to już {world.brags, plural, one {raz} few {# razy} many {# razy} other {# raza}}. Prowadzę rejestr."
    cheer#18c4e9d2:
      source: She can, you know. I've seen it.
      text: Ona naprawdę da. Widziałam.
    horde#8f29941c:
      source: Here they come! All of them!
      text: Idą! Wszystkie naraz!
    horde#c74046f9:
      source: Backs to the wall, now!
      text: Plecami do ściany, już!
    brace#8591baa9:
      source: Ready!
      text: "{gender, select, female {Gotowa} other {Gotów}}!"
    brace#519c5b87:
      source: Got it!
      text: Jasne!
    brace#687e7378:
      source: On it!
      text: Robi się!
    brace_dev#947a0c6d:
      source: This is not covered!
      text: Tego polisa nie obejmuje!
    lurker#83d54531:
      source: Lurker. Lights off, and nobody sneeze.
      text: Czyhacz. Zgasić światła i nie kichać.
    lurker_first_time#424313f8:
      source: What is that? Why is it on the ceiling?
      text: Co to jest? Dlaczego to jest na suficie?
    reload#5001bd03:
      source: Reloading!
      text: Przeładowuję!
    reload#d30c07d1:
      source: Cover me!
      text: Osłaniajcie mnie!
    reload#40b5d8b2:
      source: Changing!
      text: Zmieniam!
    reload_last#cc4142c3:
      source: Last one! Make it count!
      text: Ostatni! Nie zmarnować!
    kill_headshot#48925de9:
      source: Lights out.
      text: Dobranoc.
    kill_headshot#a7a6f779:
      source: And stay down.
      text: I nie wstawaj.
    kill_headshot_dev#99ec2a66:
      source: Claim denied.
      text: Roszczenie oddalone.
    kill_headshot_dev#4d9098a1:
      source: Pre-existing condition.
      text: Choroba sprzed zawarcia umowy.
    kill_headshot_dev#8d549da4:
      source: Written off.
      text: Szkoda całkowita.
    kill_count#fdccce3c:
      source: That's {$kills + 1}! Is anybody else counting? Because I'm winning.
      text: To już {$kills + 1}! Ktoś jeszcze liczy? Bo wygrywam.
    friendly_fire#f92b7fb9:
      source: Ow! Same side!
      text: Au! Jesteśmy po tej samej stronie!
    friendly_fire#87e518f5:
      source: Watch it, {from}!
      text: Uważaj, {from}!
    friendly_fire#f6e61405:
      source: Do I look dead to you?
      text: Czy ja wyglądam na {gender, select, female {martwą} other {martwego}}?
    friendly_fire_again#a68a25e7:
      source: Once more, {from}, and I stop calling it an accident.
      text: Jeszcze raz, {from}, i przestanę to nazywać wypadkiem.
    apologise#25314de3:
      source: Sorry, {from}!
      text: Przepraszam, {from}!
    apologise#d7fced2c:
      source: My fault!
      text: Moja wina!
    apologise_mara#cd4c207e:
      source: You were in the shipping lane.
      text: "{from->gender, select, female {Stałaś} other {Stałeś}} na torze wodnym."
    arrive#995f47e9:
      source: Stay close, and check the corners.
      text: Trzymajcie się blisko i sprawdzajcie kąty.
    arrive_motel#43c2745d:
      source: The sign says vacancies. I'll bet.
      text: Piszą, że są wolne pokoje. Nie wątpię.
    arrive_market#d9a4698c:
      source: Fish market. For once, the smell is an improvement.
      text: Targ rybny. Choć raz ten zapach to poprawa.
    arrive_market_june#47916364:
      source: Cut through behind the eel stall. Saves forty seconds.
      text: Skrótem za straganem z węgorzami. Czterdzieści sekund do przodu.
    arrive_church#f246114b:
      source: Lead roof, no sprinklers. We'd never have insured it.
      text: Ołowiany dach, żadnych tryskaczy. W życiu byśmy tego nie ubezpieczyli.
    arrive_church#ce965b9b:
      source: I believe they had a different provider.
      text: Zdaje się, że mieli innego ubezpieczyciela.
    arrive_church#c54d06e2:
      source: Can I ring the bell?
      text: Mogę zadzwonić dzwonem?
    arrive_church#078cb3f8:
      source: Nobody rings the bell.
      text: Nikt nie będzie dzwonił.
    arrive_pier#0721077d:
      source: There's the ferry. She's still afloat.
      text: Jest prom. Wciąż na wodzie.
    arrive_pier_mara#895af730:
      source: There she is. Wipe your feet.
      text: Oto i on. Wytrzeć buty.
    arrive_pier_alone#b15ae5d7:
      source: Four tickets. One passenger.
      text: Cztery bilety. {gender, select, female {Jedna pasażerka} other {Jeden pasażer}}.
    guard_challenge#f750117c:
      source: Halt! Name, {from}? Well. That saves time.
      text: Stać! Nazwisko, {from}? No. To oszczędza czas.
    guard_bored#d7af79f2:
      source: Move along.
      text: Przechodzić.
    guard_bored#1b643125:
      source: Keep moving.
      text: Nie zatrzymywać się.
    guard_bored#63c55ee1:
      source: Still moving? Good.
      text: Dalej idziecie? To dobrze.
    greet#3ea92c43:
      source: Hello, {from}.
      text: Cześć, {from}.
    radio#dd200caa:
      source: Just static.
      text: Same szumy.
    radio_last_call#4eec355e:
      source: Quiet! They're saying the ferry leaves at dawn.
      text: Cicho! Mówią, że prom odpływa o świcie.
    item#0ac2f581:
      source: Something useful over here.
      text: Tu jest coś przydatnego.
    item_medkit#5f918107:
      source: First aid here!
      text: Tu jest pierwsza pomoc!
    item_medkit#20d127f6:
      source: Medkit!
      text: Apteczka!
    item_medkit_for_me#5b90e70f:
      source: A medkit. I could cry.
      text: Apteczka. Chyba się rozpłaczę.
    claim_item#6b85fc78:
      source: I could use {wanted}, {from}, if nobody's bleeding faster.
      text: "{wanted, select, that kit {Ta apteczka} other {To}} by mi się {wanted, select, that kit {przydała} other {przydało}}, {from}, jeśli nikt nie krwawi szybciej."
    value:wanted:that kit:
      source: that kit
      text: ta apteczka
    item_ammo#b437fa74:
      source: Ammo! Fill your pockets.
      text: Amunicja! Napchajcie kieszenie.
    item_weapon#4bb83b05:
      source: Spare {item} here, if anyone wants it.
      text: Jest tu wolna {item, select, shotgun {strzelba} other {siekiera}}, gdyby ktoś chciał.
    value:item:medkit:
      source: medkit
      text: apteczka
    value:item:ammo_box:
      source: ammo_box
      text: skrzynka amunicji
    value:item:shotgun:
      source: shotgun
      text: strzelba
    value:item:axe:
      source: axe
      text: siekiera
    value:item:coffee:
      source: coffee
      text: kawa
    item_same_weapon#537483fe:
      source: Another {item}. Mine has more character.
      text: Kolejna {item, select, shotgun {strzelba} other {siekiera}}. Moja ma więcej charakteru.
    item_coffee#38d60590:
      source: Coffee. Cold, with a skin on it. Mine.
      text: Kawa. Zimna, z kożuchem. Moja.
    item_coffee_otis#f907268c:
      source: Trimethylxanthine, my old friend.
      text: Trimetyloksantyna, moja stara przyjaciółka.
    name:mara:
      source: Mara
      text: Mara
    name:otis:
      source: Otis
      text: Otis
    name:june:
      source: June
      text: June
    name:dev:
      source: Devraj
      text: Devraj
    ouch#826bd96d:
      source: Agh!
      text: Aaa!
    ouch#fc77b77c:
      source: Ow!
      text: Au!
    ouch#7c083337:
      source: Get off!
      text: Złaź!
    badly_hurt#fd3be7b4:
      source: I can't take much more of that.
      text: Długo tak nie wytrzymam.
    badly_hurt#3144b9e9:
      source: Good thing I kept this kit.
      text: Dobrze, że {gender, select, female {zachowałam} other {zachowałem}} tę apteczkę.
    dying#e2b410e1:
      source: It's all going a bit grey.
      text: Wszystko robi się trochę szare.
    dying_otis#fb77176e:
      source: If I don't make it, someone has to tell the bees. It's the custom.
      text: Jeśli nie przeżyję, ktoś musi powiedzieć pszczołom. Taki zwyczaj.
    offer_kit#f7e2ee36:
      source: Hold still, {from}. I have a kit.
      text: Nie ruszaj się, {from}. Mam apteczkę.
    offer_nothing#0a3af129:
      source: Stay on your feet, {from}. We'll find you something.
      text: Trzymaj się na nogach, {from}. Coś ci znajdziemy.
    down#c7ff6cbf:
      source: I'm down!
      text: Leżę!
    down#aaa0116b:
      source: A little help here!
      text: Może by ktoś pomógł?!
    down_alone#12fddeea:
      source: Help! ...Right. Nobody left.
      text: Pomocy! ...No tak. Nikt nie został.
    coming#8f77acba:
      source: Coming, {from}!
      text: Idę, {from}!
    coming_to_repay#f8df48b9:
      source: My turn, {from}. Hang on!
      text: Moja kolej, {from}. Trzymaj się!
    revived#38dd6bfe:
      source: Thanks, {from}. I owe you one.
      text: Dzięki, {from}. Jestem ci {gender, select, female {winna} other {winien}} przysługę.
    revived_by_the_shooter#75afed9a:
      source: That makes us even, {from}. Just about.
      text: Jesteśmy kwita, {from}. Mniej więcej.
    healed#7ca26ce8:
      source: Much better.
      text: Dużo lepiej.
    healed#deb8fea5:
      source: Good as new. Good as used.
      text: Jak {gender, select, female {nowa} other {nowy}}. No, jak {gender, select, female {używana} other {używany}}.
    healed_by_otis#6ab5f311:
      source: Is that honey?
      text: Czy to miód?
    healed_by_otis#5c6cd6a5:
      source: It's antiseptic. Stop licking it.
      text: Odkaża. Przestań to lizać.
    mourn#5010612e:
      source: Oh, {body}. No.
      text: Och, {body}. Nie.
    mourn_rescuer#f788220d:
      source: I still owed you one, {body}.
      text: Wciąż {gender, select, female {byłam ci winna} other {byłem ci winien}} przysługę, {body}.
    mourn_mara#5ea5ae1d:
      source: You said you could handle it.
      text: Mówiłaś, że dasz sobie radę.
