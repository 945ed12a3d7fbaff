"""The hidden graders: a pytest module per exercise, each test one claim about recorded calls.

`@pytest.mark.check` takes:

    kind      what sort of claim it is
    points    its share of the exercise's 10; a stretch check has none
    of        the Problem whose calls it reads, if the exercise has several
    on        the Role of the inputs that it reads, if not all
    together  whether it compares calls, so that no single one can break it
"""
