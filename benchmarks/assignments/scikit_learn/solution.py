from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC


def best_k(X, y, candidates):
    """Return the number of neighbours that does best in 3-fold cross-validation."""
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": candidates}, cv=3)
    return search.fit(X, y).best_params_["n_neighbors"]


def train(X, y):
    """Return any fitted model with a `predict` method."""
    return make_pipeline(StandardScaler(), SVC()).fit(X, y)
