# Part of an invented submission.
def NB_YPrior(yTrain):
    return list(yTrain).count(1) / len(yTrain)
