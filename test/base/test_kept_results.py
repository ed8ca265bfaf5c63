"""What was made of a large file is kept, but never past a change of that file."""

from musher.base.files.documents import WORTH_KEEPING, Documents


def test_a_result_is_made_again_only_when_a_file_changes_and_each_reader_records_the_file(tmp_path):
    path = tmp_path / "large.yaml"
    made = []

    def load(documents):
        made.append(documents.read(str(path))[0])
        return made[-1]

    results = []
    for letter in "aab":
        path.write_text(letter * (WORTH_KEEPING + 1))
        documents = Documents()
        results.append(documents.kept(path, load))
        assert documents.read_so_far == {str(path): path.read_text()}
    assert (results, made) == (["a", "a", "b"], ["a", "b"])
