"""The page one would write first, as a yardstick: read_csv, numpy's SVD and px.imshow."""

import numpy as np
import pandas as pd
import plotly.express as px
import streamlit as st

if file := st.file_uploader("CSV"):
    A = pd.read_csv(file).to_numpy()
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    k = st.slider("k", 1, len(s), 10)
    st.plotly_chart(px.imshow(A))
    st.plotly_chart(px.imshow(U[:, :k] * s[:k] @ Vt[:k]))
    st.plotly_chart(px.bar(s))
