FROM python:3.12-slim
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt && useradd --create-home svdlab
COPY .streamlit .streamlit
COPY app.py .
COPY pages pages
COPY svdcore svdcore
COPY svdlab svdlab
USER svdlab
ENV STREAMLIT_SERVER_PORT=8501
EXPOSE 8501
# Streamlit takes the base path with or without slashes, and a proxy must not be asked.
HEALTHCHECK CMD ["python", "-c", "import os, sys, posixpath, http.client as h; e = os.environ; c = h.HTTPConnection('127.0.0.1', int(e['STREAMLIT_SERVER_PORT']), timeout=10); c.request('GET', posixpath.join('/', e.get('STREAMLIT_SERVER_BASE_URL_PATH', ''), '_stcore/health')); sys.exit(c.getresponse().status != 200)"]
CMD ["streamlit", "run", "app.py", "--server.address=0.0.0.0", "--server.headless=true"]
