# An invented submission: a file for each function, and most are not written yet.


def tree_classify(XTrain, yTrain, XTest):
    pass  # TODO
