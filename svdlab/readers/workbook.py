from svdlab.readers.remarks import SheetError as SheetError
