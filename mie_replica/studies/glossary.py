"""The terms that the reports define. docs/glossary.md has them all."""

from collections.abc import Mapping

from mie_replica.report.model import Definitions, Part, Section

BASICS = {
    "dataset": "Rows to learn from, each with features and a class. A “table” is one on a page, or in a paper.",
    "imputer": "A way to fill in missing values.",
    "multiple imputation": "Filling them in several times with random draws, which gives several completed copies.",
    "learner": "A way to build a classifier from rows whose class is known.",
    "accuracy": "The percent of the test rows whose class is predicted rightly. A “point” is one such percent.",
}
SINGLE_METHODS = {
    "MD": "Missing data: nothing is filled in, and the learner copes by its own rules.",
    "SI": "Single imputation: each missing value becomes its column's mean, or its commonest category.",
    "RFI": "Random forest imputation: one copy, filled in by the R package missForest.",
}
IMPUTERS = {
    "MICE": "Multiple imputation by chained equations, with the R package mice.",
    "EMB": "Multiple imputation by expectation maximisation on bootstrap samples, with the R package Amelia.",
}
ENSEMBLES = {
    "_Hom, a vote": "A homogeneous ensemble: one learner is trained on each of five copies, and the models vote.",
    "_SE, a stack": "A stacking ensemble: five learners are trained on each of five copies, and a meta-learner "
    "learns the class from their 25 predictions.",
    "J48_EMB_SE": "The paper's names start with the learner. This is the stack on EMB, with J48 as its meta-learner.",
}
LEARNERS = {
    "J48": "Weka's decision tree (C4.5).",
    "NB": "Weka's naive Bayes.",
    "PART": "Weka's list of rules.",
    "SMO": "Weka's linear support vector machine.",
    "RF": "Weka's random forest.",
}
CONTROLS = {
    "SI_SE, MD_SE": "The same stack on the one copy that SI gives, or on the rows with their values still missing.",
    "SI_Bag, bagging": "A vote of five models, each trained on a bootstrap sample of SI's copy.",
}
AUDIT = {
    "MI": "Multiple imputation: MICE and EMB together.",
    "m": "The number of copies that multiple imputation makes. The paper has five.",
    "rfImpute": "The imputer that the paper's text describes, where it names missForest.",
}
DESIGN = {
    "scenario": "How much goes missing from the training rows. Scenarios 1 to 4 take 5, 15, 30 and 50% of the values "
    "of 10% of the features; 5 to 8, of 20%; 9 to 12, of 50%. Scenario 0 is the complete data.",
    "repeat": "One draw of the missing values. The paper averages five.",
    "score": "One accuracy: of a method and a learner, on a dataset, in one scenario and repeat.",
    "published protocol": "The experiment as the authors ran it, flaws included.",
    "sound protocol": "The experiment as a careful analyst would run it: no test row or label shapes any model.",
}
JUDGING = {
    "measured": "Every score behind the number was computed on the dataset at its full size.",
    "estimated": "Some scores behind it are estimates from a cut-down copy of a dataset. It is marked ᵉ.",
    "cut-down copy": "A random part of a costly dataset's rows and features, put through the same experiment.",
    "interval": "Where another run of five repeats would land 95 times in 100. It includes the estimates' error.",
    "redraw": "Our results with fresh noise added, as large as that of our repeats and our estimates.",
    "mean rank": "A method's place among the seven on each dataset, from 1 for the best, averaged over the datasets.",
    "Friedman's p": "The chance of ranks this uneven if all methods were equally good.",
    "star": "A method is significantly more accurate than SI over the datasets, by Wilcoxon's test.",
    "dissimilarity": "How far the imputed values lie from those that were removed, by Gower's measure.",
}
MECHANISMS = {
    "MCAR": "Missing completely at random: every value is as likely to go as any other.",
    "MAR": "Missing at random: a value's chance of going depends on the row's other values.",
    "MNAR": "Missing not at random: it depends on the value itself.",
}
BINARY_STUDY = {
    "MF": "One copy, filled in by the R package missForest.",
    "HD": "Hot deck: each missing value becomes the last observed one in its column.",
    "MILR": "Multiple imputation by logistic regression, with the R package mice.",
    "MIEM": "Multiple imputation by expectation maximisation, with the R package Amelia.",
    "LR": "Weka's logistic regression.",
    "TAN": "Weka's tree-augmented naive Bayes.",
    "SVM": "Weka's support vector machine, with a radial kernel.",
    "rate": "The percent of each row's features that go missing.",
    "run": "One draw of the missing values, scored by 10-fold cross-validation. The paper averages ten.",
    "error reduction": "The percent of MD's wrong predictions that an imputer removes.",
    "stand-in": "A public dataset that we use in place of one of the paper's that is not available.",
}
OUR_RESULTS = {
    "shipped results": "Our own runs, which come with the package in its folder results.",
    "tuned path": "Our faster route to a package's own result. A spot check repeats some with the plain call.",
}


def some(terms: Mapping[str, str], *names: str) -> dict[str, str]:
    return {name: terms[name] for name in names}


def glossary(groups: Mapping[str, Mapping[str, str]], *further: Part) -> Section:
    return Section("Glossary", [*(Definitions(title, terms) for title, terms in groups.items()), *further])
