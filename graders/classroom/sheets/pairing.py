"""Finds which rows of a sheet are each student's."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping

from graders.classroom.marks.names import are_alike, letters
from graders.classroom.results.stored import Member
from graders.classroom.sheets.sheet import OTHER_NAMES, Sheet
from graders.common.tables import Cells, key, words

Index = dict[Hashable, list[Cells]]


class Pairing:
    def __init__(self, sheet: Sheet, members: Mapping[str, Member], grades: int):
        self._sheet = sheet
        other_names = sheet.columns(OTHER_NAMES)
        self._by_id = self._index(lambda row: [sheet.id_of(row)])
        self._by_name = self._index(
            lambda row: map(words, [sheet.name_of(row), *(row[i] for i in other_names)])
        )
        self._by_quiz = self._index(lambda row: [_quiz_name(sheet.name_of(row), sheet.id_of(row))])
        teams = {letters(member.given_name) for member in members.values()}
        group = self._group_column(teams, grades)
        self._by_team = self._index(lambda row: [letters(row[i]) for i in group])
        self.rows = {name: self._rows_of(member) for name, member in members.items()}
        """By the name of the report. A team has a row for each member."""
        claims = defaultdict(list)
        for name, rows in self.rows.items():
            for row in rows:
                claims[id(row)].append(name)
        self.unclaimed = [row for row in sheet.students if id(row) not in claims]
        self.unclear = {name for names in claims.values() if len(names) > 1 for name in names}
        for name, rows in self.rows.items():
            # The letters of "Group 1.1" and "Group 11" are the same.
            spellings = {key(row[i]) for row in rows for i in group}
            is_one_team = letters(members[name].given_name) in self._by_team and len(spellings) == 1
            if len(rows) > 1 and not is_one_team:
                self.unclear.add(name)

    def is_named_alike(self, member: Member, row: Cells) -> bool:
        """Tell whether the download's name has anything of the row's, if the row has one."""
        name, sheet = member.given_name, self._sheet
        is_hidden = letters(name) in letters(row[sheet.id_column])  # as in "Participant"
        return is_hidden or are_alike(name, sheet.name_of(row))

    def has_id_of(self, member: Member) -> bool:
        return member.lms == self._sheet.lms and member.id in self._by_id

    def _rows_of(self, member: Member) -> list[Cells]:
        name = member.given_name
        if team := self._by_team.get(letters(name)):
            return team
        if member.lms != self._sheet.lms:
            return self._by_name.get(words(name), [])
        if member.lms == "canvas":
            return self._by_quiz.get(_quiz_name(name, member.id)) or self._by_id.get(member.id, [])
        # A team's number is its group's, and may by chance be some participant's too.
        return [row for row in self._by_id.get(member.id, []) if self.is_named_alike(member, row)]

    def _group_column(self, teams: set[str], grades: int) -> list[int]:
        """Find Moodle's column of teams. In another language, it is the one that names them."""
        sheet = self._sheet
        if not sheet.is_translated:
            return sheet.columns(["group"]) if sheet.lms == "moodle" else []
        after_name = range(sheet.id_column + 3, grades)
        found = [i for i in after_name if any(letters(row[i]) in teams for row in sheet.students)]
        return found[:1]

    def _index(self, keys_of: Callable[[Cells], Iterable[Hashable]]) -> Index:
        index: Index = defaultdict(list)
        for row in self._sheet.students:
            for found in filter(None, set(keys_of(row))):
                index[found].append(row)
        return dict(index)


def _quiz_name(name: str, number: str | None) -> str:
    """Run a name and id together as a quiz does, where the name may end in a digit."""
    return f"{letters(name)}{number}"
