"""English words that software uses as words, and not as names. Counts of general text miss that."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# No name starts with one of these.
COMMANDS = _words("""
    activate add allow apply browse cancel change choose clear close collapse configure confirm copy
    create deactivate decrease delete deselect disable discard dismiss download edit enable expand
    export fetch hide ignore import increase insert install manage mute notify paste redo refresh
    reload remove rename replace reset restart restore resume retry save select send show skip sort
    submit subscribe toggle unblock undo uninstall unlock unmute unsubscribe update upload use
    validate verify view
""")
# Words that products are often named with, such as "drive", "code" and "studio", are left out.
_WORDS = COMMANDS | _words("""
    about account address advanced alarm album alert all amount and appearance archive attachment
    audio author authentication authorization automatic available background backup blacklist block
    bookmark brightness browser button cache caption category caution channel chapter character
    checkbox clipboard color column comment completed configuration confirmation connection contact
    container content count custom dark dashboard database date day debug default description
    destination detail device dialog directory disconnect display document draft duplicate duration
    empty encoding encryption entry episode error event expiration expiry extension failed favorite
    favourite feedback field file filename filter folder follow follower font footer format from
    fullscreen gallery general group header height help hidden history homepage host hostname hour
    icon image inactive information ingredient input instance interval invalid item keyboard keyword
    label landscape language layout length level library license limit link list location login
    logout member mention menu message metadata method minute mode moderator month name navigation
    network next not notification number offline offset option order orientation output overview
    overwrite owner parameter password path pause pending permission placeholder playback playlist
    portrait preference prefix preview previous print priority privacy private profile progress
    property protocol public quality query queue rating recipe recipient rectangle reminder reply
    report request resolution response result revision rewind role schedule screen screenshot scroll
    search second selection sender server session setting setup shortcut shuffle shutdown sidebar
    size source speed start statistic status stop stopwatch storage subscriber subscription subtitle
    success suffix suggestion summary sync synchronize system tab tag task template text theme
    thumbnail time timeline timeout timer timestamp timezone title token toolbar toolbox tooltip
    topic transfer type unit unknown usage user username value version video visibility volume
    warning website week whitelist width with year your
""")
# Most languages in Latin letters have borrowed these, though their everyday text has few of them.
_BORROWED = _words("""
    backup browser cache dashboard debug editor email feedback host hostname layout link login
    logout metadata offline playlist query screenshot server status tag template timeout token
""")
_ENDINGS = [("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("d", ""), ("ed", ""), ("ied", "y")]


def is_borrowed(word: str) -> bool:
    return word.lower().removesuffix("s") in _BORROWED or word.lower() in _BORROWED


def is_software_word(word: str) -> bool:
    """Also as a plural or a participle."""
    word = word.lower()
    return any(
        word.removesuffix(end) + stem in _WORDS for end, stem in _ENDINGS if word.endswith(end)
    )
